import pytest

import verify.api  # noqa: F401 (pytester unloads what a test imports, and NumPy loads only once)
from theorem_audit import plugin
from theorem_audit.recognise import holds_claims
from verify.options import EFFORTS
from verify.run.catalogue import built_in


def test_each_claim_is_a_test_whose_failure_prints_the_counterexample(pytester, module, tmp_path):
    module("good, bad = lemma('good'), lemma('bad', 0)", name="paper/deep/any name.py")
    (tmp_path / "paper/claims.toml").write_text('[[claim]]\nid = "square"\nclaim = "x^2 >= 0"\n')
    (tmp_path / "paper/plot.py").write_text("raise RuntimeError('never imported')")
    ran = pytester.runpytest_subprocess("-m", "theorem", "-v", "--theorem-effort=quick", tmp_path)
    ran.assert_outcomes(passed=2, failed=1)
    ran.stdout.fnmatch_lines(["*::square PASSED*", "*::good PASSED*", "bad: refuted", "at x = *"])


def test_the_catalogue_is_collected_from_anywhere(pytester):
    ran = pytester.runpytest_subprocess("--pyargs", "theorems", "-m", "theorem", "--co", "-q")
    names = [line.partition("::")[2] for line in ran.outlines if "::" in line]
    assert sorted(names) == sorted(entry.id for entry in built_in())


def test_the_efforts_are_those_of_the_engine():
    assert list(plugin.EFFORTS) == list(EFFORTS)


INSURANCE = '[[claim]]\nid = "C-17"\nclaim = "water damage"\namount = 1200\n'
SQUARE = '[[claim]]\nid = "square"\nclaim = "x^2 >= 0"\n'
OWN = "class Claim: ...\ndef check(n):\n    assert n > 0, 'too small'\n"
USES_OWN = """
import pytest, sys
def test_nothing_of_ours_is_loaded():
    assert not [name for name in sys.modules if name.split('.')[0] in ('verify', 'theorems')]
def test_the_module_is_the_projects_own():
    from {} import check
    with pytest.raises(AssertionError, match=r'^too small\\Z'):
        check(0)
"""


@pytest.mark.parametrize(
    "file",
    [
        "verify.py",
        "verify/__init__.py",
        "verify/plugin.py",
        "theorems/__init__.py",
        "theorems/lemma.py",
    ],
)
def test_a_project_that_does_not_use_us_runs_as_without_us(pytester, write, file):
    name = file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
    write({file: OWN, "test_it.py": USES_OWN.format(name)})
    write({"claims.toml": "issuer = 'me'", "data/cases.toml": INSURANCE, "a.claims.toml": "[oops"})
    if name == "verify":
        write({"app.py": "from verify import Claim\nraise SystemExit('never imported')"})
    pytester.runpytest_subprocess().assert_outcomes(passed=2)


def test_claims_run_beside_a_projects_own_verify_and_theorems(pytester, write, module):
    module("from theorems.sizes import c", "good = lemma('good', c)", name="theorems/lemma.py")
    write({"theorems/__init__.py": "", "theorems/sizes.py": "c = 2", "verify.py": OWN})
    write({"claims.toml": SQUARE, "cases.toml": INSURANCE})
    write({"test_it.py": "import verify\ndef test_it(): verify.check(1)"})
    pytester.runpytest_subprocess("--theorem-effort=quick").assert_outcomes(passed=3)


def test_a_typo_is_reported_to_one_who_asks_for_claims(pytester, write):
    write({"claims.toml": SQUARE.replace("[[claim]]", "[[claims]]")})
    ran = pytester.runpytest_subprocess("-m", "theorem")
    ran.assert_outcomes(errors=1)
    ran.stdout.fnmatch_lines(["*claims.toml: unknown key 'claims'*"])


@pytest.mark.parametrize(
    ("name", "text", "asked", "unasked"),
    [
        ("paper.toml", SQUARE, True, True),
        ("PAPER.TOML", "\ufeff" + SQUARE, True, True),
        ("paper.toml", SQUARE + "wher = 'x > 0'", True, True),
        ("paper.toml", SQUARE + "where = x > 0", True, True),
        ("claims.toml", "claim = [{claim = 'x ≤ x'}]", True, True),
        ("paper.toml", "[[claim]]\nformula = 'x <= x'", True, False),
        ("paper.toml", "[[claim]]\nclaim = 'x^2'", True, False),
        ("CLAIMS.TOML", "[claim]\nclaim = 'x <= x'", True, False),
        ("claims.toml", "[oops", True, False),
        ("claims.toml", "issuer = 'me'", False, False),
        ("cases.toml", INSURANCE, False, False),
    ],
)
def test_a_doubtful_file_counts_only_when_claims_are_asked_for(
    tmp_path, name, text, asked, unasked
):
    (tmp_path / name).write_text(text, encoding="utf-8")
    assert (holds_claims(tmp_path / name), holds_claims(tmp_path / name, False)) == (asked, unasked)


@pytest.mark.parametrize(
    ("name", "text", "holds"),
    [
        ("a.py", "from verify import (\n    Bregman,\n    Claim,\n)", True),
        ("a.py", "from verify import *", True),
        ("a.py", "import verify\nlemma = verify.Claim()", True),
        ("a.py", "from verify import audit\nfrom insurance import Claim", False),
        ("test_a.py", "from verify import Claim", False),
        ("claims.toml", "", True),
        ("paper.claims.toml", "", True),
        ("paper.toml", "[[claim]]", True),
        ("pyproject.toml", "[project]", False),
    ],
)
def test_a_file_of_claims_is_known_by_reading_it(tmp_path, name, text, holds):
    (tmp_path / name).write_text(text)
    assert holds_claims(tmp_path / name) == holds
