"""What is loaded, and how much is trusted. `make lint` holds the order of the layers."""

import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import verify

KERNEL = Path(verify.__file__).with_name("kernel")


def printed(code):
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout.split()


def test_the_kernel_is_small_enough_to_read():
    assert 0 < sum(len(path.read_bytes().splitlines()) for path in KERNEL.rglob("*.py")) <= 6000


def test_a_theorem_module_loads_no_search():
    loaded = printed("import sys\nfrom verify import *\nprint(*sys.modules)")
    assert "verify.prove.proof" in loaded
    assert not [name for name in loaded if name.startswith("verify.search")]


@pytest.mark.parametrize(
    "name",
    [
        "verify.finding.digest.sealed",
        "verify.question.calculate",
        "verify.rates.moreau",
        "verify.replay.replay",
        "verify.scalar.prove",
        "verify.text.read_expression",
        "verify.text.read_statement",
    ],
)
def test_a_documented_name_can_be_imported_or_reached_from_the_package(name):
    module, _, last = name.rpartition(".")
    assert callable(getattr(import_module(module), last))
    assert printed(f"import verify\nprint({name}.__name__)") == [last]
