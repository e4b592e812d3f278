"""No command replaces or deletes a file that it did not write."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from verify.run import catalogue

ROOT = Path(__file__).parents[2]
QUICK = "--effort", "quick", "--jobs", 1
SCRIPTS = Path("reports/counterexamples")


def put(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, "utf-8")


def files():
    return {str(path): path.read_bytes() for path in Path("reports").rglob("*") if path.is_file()}


@pytest.fixture
def run(cli):
    """Audits a false claim under each id."""

    def audit(*ids, claim="x <= 1"):
        put("c.toml", "".join(f'[[claim]]\nid = "{i}"\nclaim = "{claim}"\n' for i in ids))
        return cli("c.toml", *QUICK)

    return audit


@pytest.fixture
def small_catalogue(monkeypatch):
    only = catalogue.select(["lipschitz_prox"])
    monkeypatch.setattr(catalogue, "built_in", lambda: only)


@pytest.mark.parametrize(
    ("command", "name"),
    [
        *(("mine.py", n) for n in ("index.html", "results.json", "counterexamples/claim.py")),
        *(("check x<=1 --out reports", n) for n in ("results.json", "counterexamples/claim.py")),
        *(("rates", n) for n in ("index.html", "rates.json")),
        ("mine.py", "counterexamples"),
        ("run", "FINDINGS.md"),
    ],
)
def test_a_file_of_the_user_is_refused_before_the_audit(cli, module, begun, command, name):
    module("a = lemma('claim')")
    put(f"reports/{name}", '{"format": 1, "claims": ["of my own"]}')
    before = files()
    assert cli(*command.split()).refused(f"reports/{name}")
    assert files() == before and not begun()


@pytest.mark.parametrize("make", [Path.mkdir, lambda path: path.symlink_to("elsewhere")])
def test_a_folder_or_a_link_is_not_replaced(run, make):
    Path("reports").mkdir()
    make(Path("reports/index.html"))
    assert run("a").refused("reports/index.html")


def test_a_file_that_appears_during_the_audit_is_kept(cli, module):
    path = module("a = lemma('a', before=lambda: Path('reports/index.html').write_text('mine'))")
    assert cli(path, *QUICK).refused("reports/index.html")
    assert Path("reports/index.html").read_text() == "mine"


def test_check_writes_nothing_unless_asked_and_says_how_to_ask(cli):
    ran = cli("check", "x <= 1", *QUICK)
    assert ran.status == 1 and "add --out DIR for the page, and a script" in ran.out
    assert "python" not in ran.out and not list(Path().iterdir())
    assert "python reports/counterexamples/claim.py" in cli("check", "x<=1", "--out=reports").out
    before = files()
    assert len(before) == 3 and cli("check", "x <= x", "--json").status == 0 and files() == before


def test_only_our_own_scripts_are_removed_when_they_are_stale(run):
    run("gone", "mended", "edited")
    shutil.copy(SCRIPTS / "gone.py", SCRIPTS / "copied.py")
    put(SCRIPTS / "edited.py", (SCRIPTS / "edited.py").read_text().replace("x = ", "x = 2 * "))
    put(SCRIPTS / "notes.py", "# mine")
    assert run("mended", claim="x <= x").status == 0
    assert {path.stem for path in SCRIPTS.iterdir()} == {"copied", "edited", "notes"}
    assert run("edited").refused("edited.py")


def test_scripts_shadow_no_module_and_differ_on_any_disk(run):
    ids = "operator", "numbers", "mpmath", "org", "Lemma", "lemma", "nul.1", "a b", "a_b", "it's"
    ran = run(*ids)
    stems = {path.stem.lower() for path in SCRIPTS.iterdir()}
    assert len(stems) == len(ids) and stems & {i.lower() for i in ids} == {"a_b"}
    assert all(f"python {path}\n" in ran.out for path in SCRIPTS.iterdir())
    done = subprocess.run([sys.executable, SCRIPTS / "a_b.py"], capture_output=True, text=True)
    assert (done.returncode, done.stdout.count("violated")) == (0, 1)
    assert run("a_b").status == 1 and [path.name for path in SCRIPTS.iterdir()] == ["a_b.py"]


def test_the_files_of_the_first_release_and_the_committed_findings_are_ours(cli, small_catalogue):
    stored = ROOT / "tests" / "results"
    put("reports/index.html", (stored / "page-start-0.1.txt").read_text("utf-8"))
    put(SCRIPTS / "claim.py", (stored / "script-0.1.txt").read_text("utf-8"))
    shutil.copy(stored / "format-1.json", "reports/results.json")
    shutil.copy(ROOT / "reports" / "FINDINGS.md", "reports")
    for _ in range(2):
        assert cli(*QUICK).status == 0
    assert len(files()) == 3 and all(b"lipschitz_prox" in text for text in files().values())


def test_rates_and_runs_share_a_page_in_either_order(cli, run):
    for _ in range(2):
        assert cli("rates", "smooth_against_relu", *QUICK).status == 0
        assert run("tangent").status == 1
    assert all(word in files()["reports/index.html"] for word in (b"tangent", b"ReLU"))


@pytest.mark.parametrize(
    ("command", "name", "more"),
    [
        ("mine.py", "rates.json", {}),
        ("mine.py", "rates.json", {"method": {}, "problems": [{}]}),
        ("rates", "results.json", {}),
        ("rates", "results.json", {"claims": [1]}),
    ],
)
def test_an_incomplete_file_for_the_page_is_bad_input(cli, module, begun, command, name, more):
    module("a = lemma('a')")
    put(f"reports/{name}", json.dumps({"format": 1, **more}))
    assert cli(command).refused(f"reports/{name}") and not begun()
