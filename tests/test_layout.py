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


def test_the_kernel_loads_no_tactic_search_library_or_parser():
    paths = (path.relative_to(KERNEL.parents[1]).with_suffix("") for path in KERNEL.rglob("*.py"))
    modules = [".".join(path.parts).removesuffix(".__init__") for path in paths]
    loaded = printed(f"import sys, {', '.join(modules)}\nprint(*sys.modules)")
    layers = {name.split(".")[1] for name in loaded if name.startswith("verify.")}
    assert layers == {"errors", "terms", "numeric", "kernel"}
    assert not {"lark", "sympy", "theorems"} & {*loaded}


def test_a_replay_loads_no_search(cli, module, tmp_path):
    """Of proofs, counterexamples, needed hypotheses and a best constant, of every origin."""
    (tmp_path / "claims.toml").write_text('[[claim]]\nclaim = "x*(1 - x) <= C"\nsharpen = "C"')
    files = ["claims.toml", module("good, bad = lemma('good'), lemma('bad', 0)").name]
    cli("run", "lipschitz_prox", *files, "--effort", "quick", "--jobs", 1)
    code = "import sys, atexit, verify.cli\natexit.register(lambda: print(*sys.modules))\n"
    said = printed(f"{code}verify.cli.main({['replay', 'reports/results.json', *files]})")
    assert " ".join(said).startswith("4 of 4 findings stand.") and "verify.kernel.verdict" in said
    searching = ("verify.search", "verify.prove.closed.prover", "verify.run.pipeline")
    assert not [name for name in said if name.startswith(searching)]


@pytest.mark.parametrize("claim", ["cosh(x) <= exp(x^2/2)", "exp(x) <= 1 + x + x^2"])
def test_a_one_line_check_loads_only_what_numbers_need(claim):
    """The audit runs in a worker, so it is repeated here, where its imports show."""
    loaded = printed(f"""
import contextlib, sys, verify.cli
with contextlib.suppress(SystemExit):
    verify.cli.main(["check", {claim!r}])
from verify.options import Options
from verify.run import catalogue, origins, task
entry, = catalogue.entries(origins.Line({claim!r}, (), None, None))
task.Task(entry, Options(), explained=False).perform()["verdict"]
print(*sys.modules)""")
    slow = ["sympy", "scipy", "mpmath", "z3", "hypothesis", "jinja2", "pylatexenc", "rich.console"]
    slow += ["theorems", "verify.api", "verify.report", "verify.scan", "verify.kernel.trusted"]
    slow += [f"verify.prove.{p}" for p in ("gram", "induction", "matrices", "chance", "pointwise")]
    slow += ["verify.explain.needed", "verify.explain.script", "verify.run.sharpen", "tomllib"]
    slow += ["verify.numeric.draws", "verify.results.description.functions"]
    assert not {*slow} & {*loaded}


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
