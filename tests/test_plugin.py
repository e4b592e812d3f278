import pytest

from verify.run.catalogue import built_in
from verify.run.recognise import holds_claims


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


def test_a_repo_without_claims_does_not_load_the_engine(pytester):
    pytester.makefile(".toml", settings="[claims]\nissuer = 'me'")
    pytester.makepyfile("import sys\ndef test_it(): assert 'verify.terms.claim' not in sys.modules")
    pytester.runpytest_subprocess().assert_outcomes(passed=1)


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
