"""What a user's module can import, and which claims are its own."""

import json
import subprocess
import sys

import pytest

STATE = """
from verify import claim_from_text
def state(id, c=1): return claim_from_text(f'x <= x + {c}', id=id)
"""


def command(*args):
    """In a process of its own, since a user's `theorems` takes that name for good."""
    ran = subprocess.run(
        [sys.executable, "-P", "-m", "verify", *args, "--json"], capture_output=True
    )
    assert ran.returncode == 0, ran.stderr
    return {claim["id"]: claim for claim in json.loads(ran.stdout)["claims"]}


@pytest.mark.parametrize("package", [True, False])
def test_a_users_own_theorems_wins_and_the_built_in_ones_run_beside_it(write, package):
    lemma = """
from theorems.sizes import a
from theorems import sizes
from .. import sizes as relative
from . import near
import near as bare
from theorems.davis_drusvyatskiy.contraction import contraction
mine = state('mine', a + sizes.a + relative.a + near.b + bare.b)
"""
    write({"theorems/sizes.py": "a = 1", "theorems/part/near.py": "b = 10"})
    if package:
        write({"theorems/__init__.py": "SHARED = 1"})
        lemma += "from theorems import SHARED\nfrom .. import SHARED"
    write({"theorems/part/lemma.py": STATE + lemma})
    selectors = ["theorems/part/lemma.py", "contraction"][:: 1 if package else -1]
    found = command("run", *selectors, "--effort", "quick", "--jobs", "1")
    assert found.keys() == {"mine", "contraction"} and found["mine"]["printed"] == "x + 23"
    assert found["contraction"]["source"].startswith("Davis")


def test_each_paper_imports_its_own_siblings(write):
    for paper, folder, c in (("a", "theorems", 1), ("b", "theorems", 2), ("c", "paper", 3)):
        imports = f"from {folder}.sizes import c\nimport sizes\n"
        write({f"{paper}/{folder}/lemma.py": f"{STATE}{imports}it = state(f'{{c}}{{sizes.c}}')"})
        write({f"{paper}/{folder}/sizes.py": f"c = {c}"})
    assert list(command("list", ".")) == ["11", "22", "33"]


def test_a_module_owns_the_claims_that_it_makes_and_none_that_it_imports(cli, write):
    other = """
one, two, listed = state('one'), state('two'), [state('listed')]
table, unnamed, made = {'k': state('keyed')}, (state('unnamed'),), []
def make(id):
    made.append(state(id))
    return made[-1]
"""
    mine = """
from verify import *
from verify.text.expression import with_bound
from .other import *
from .other import one as alias
from . import other
try:
    from ...nowhere import nothing
except ImportError:
    from .other import two as second
again, first, keyed = other.two, listed[0], other.table['k']
mixed = [alias, second, state('mixed')]
by_helper, changed, _private = make('by_helper'), with_bound(one, 'x + 2'), state('private')
"""
    write({"other.py": STATE + other, "mine.py": mine})
    assert cli("list", "mine.py", "--json").claims.keys() == {"mixed", "by_helper", "one"}


def test_the_case_of_a_toml_files_name_does_not_matter(cli, write):
    write({"paper/CLAIMS.TOML": "[[claim]]\nclaim = 'x^2 >= 0'"})
    for selector in ("paper/CLAIMS.TOML", "paper"):
        assert list(cli("list", selector, "--json").claims) == ["CLAIMS_1"]


def test_a_lemma_of_the_library_is_not_the_claim_of_one_who_imports_it(cli, write):
    write({"mine.py": STATE + "from verify import growth\nused = [growth, state('mine')]"})
    assert list(cli("list", "mine.py", "--json").claims) == ["mine"]
