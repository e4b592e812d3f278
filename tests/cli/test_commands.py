import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from verify.cli.parts import words

QUICK = "--effort", "quick"


def test_help_imports_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "verify", "--help"]
    ran = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}
    assert "click" in imported and not imported & {"numpy", "flint", "rich", "jinja2", "lark"}
    assert all(name in ran.stdout for name in ("run", "check", "list", "show", "replay", "bound"))


def test_a_selector_alone_means_run(cli):
    ran = cli("4.3", "--json", *QUICK)
    finding = ran.claims["lipschitz_prox"]
    assert (ran.status, ran.err, finding["verdict"]) == (0, "", "proved")
    assert finding["command"] == "verify run lipschitz_prox --effort quick"
    assert finding["source"] == ran.json["sources"][0]["name"]
    assert json.loads(Path("reports/results.json").read_text()) == ran.json
    assert {path.name for path in Path("reports").iterdir()} == {"index.html", "results.json"}


def test_only_a_run_of_the_whole_catalogue_writes_the_findings(cli, monkeypatch):
    from verify.run import catalogue

    only = catalogue.select(["lipschitz_prox"])
    monkeypatch.setattr(catalogue, "built_in", lambda: only)
    assert cli("--bound", "2 * printed", *QUICK).status == 0
    assert not Path("reports/FINDINGS.md").exists()
    assert cli(*QUICK).status == 0
    assert "lipschitz_prox" in Path("reports/FINDINGS.md").read_text()


def test_the_command_of_a_finding_reproduces_it(cli, module, untimed):
    module("a = lemma('a', given={'sign': x >= 0})", name="my claims.py")
    first = cli("my claims.py", "--bound", "printed / 2", "--without", "sign", "--seed=3", "--json")
    again = cli(*shlex.split(first.claims["a"]["command"])[1:], "--json")
    assert first.status == again.status == 1
    assert untimed(first.json) == untimed(again.json)


def test_a_counterexample_is_spelt_out_and_has_a_script_inside_the_folder(cli, module):
    ran = cli(module("a = lemma('../[red]a[/red]', Fraction(1, 2), cites='\\x1b[2J')"), *QUICK)
    assert ran.status == 1 and "../[red]a[/red]: refuted" in ran.out and "\x1b" not in ran.out
    assert "at x = " in ran.out and "bound = " in ran.out
    [script] = Path("reports/counterexamples").iterdir()
    assert subprocess.run([sys.executable, script], capture_output=True).returncode == 0


@pytest.mark.parametrize(
    ("claims", "status"),
    [
        ("lemma('a', Fraction(1, 2), expect='refuted')", 0),
        ("lemma('a', expect='refuted')", 3),
        ("Claim(id='a', left=x, printed=x + 1, proof=lambda p: [], families=[plane])", 3),
        ("lemma('a', expect='supported'), lemma('b', 0)", 1),
    ],
)
def test_the_exit_status_compares_verdicts_with_what_is_expected(cli, module, claims, status):
    assert cli(module(f"claims = [{claims}]"), *QUICK).status == status


def test_what_a_module_prints_stays_out_of_the_json(cli, module):
    path = module("print('loading')", "a = lemma('a', before=lambda: os.write(1, b'proving'))")
    ran = cli(path, "--json", *QUICK)
    assert list(ran.claims) == ["a"] and "loading" in ran.err and "proving" in ran.err


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("stabilty", "did you mean stability"),
        ("chek", "did you mean check"),
        ("absent.py", "no file or folder absent.py"),
        (". --json", "holds no claim"),
        ("4.3 --jobs 0", "--jobs"),
        ("4.3 --effort huge", "--effort"),
        ("4.3 --sed 1", "--seed"),
        ("4.3 --bound printed*rh", "rh"),
        ("A.4 4.2 --without gap", "contraction has no hypothesis 'gap'"),
        ("4.3 --out taken", "cannot write to taken"),
        ("4.3 --out taken/below", "cannot write to taken/below"),
        ("show attouch", "attouch.prox, attouch.gradient"),
        ("replay absent.json", "absent.json"),
        ("replay taken", "not JSON"),
        ("bound 4.3 --set rho", "NAME=VALUE"),
        ("bound 4.3 --set rho=2 rhobar=1 alpha=1", "gap"),
        ("new notes.txt", ".py"),
        ("check x<=", ""),
        ("check", "CLAIM"),
    ],
)
def test_bad_input_gets_one_line_before_any_work(cli, args, cause):
    Path("taken").write_text("no folder")
    assert cli(*args.split()).refused(cause)
    assert not Path("reports").exists()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("import absent_library", "ModuleNotFoundError"),
        ("def (", "SyntaxError"),
        ("raise SystemExit(0)", "SystemExit"),
        ("raise ValueError('two\\nlines')", "two lines"),
        ("a = lemma('a', before=lambda: {}['key'])", "KeyError"),
        ("a = lemma('a', cites=4.1)", "strings"),
        ("a = Claim(id='a', left=x, printed=x, families=[held])", "@family"),
    ],
)
def test_a_module_that_raises_is_bad_input(cli, module, line, cause):
    assert cli(module(line)).refused("mine.py", "line", cause)


def test_a_refused_claim_does_not_cost_the_others_their_findings(cli, module):
    ran = cli(module("a, b = lemma('a', before=lambda: {}[0]), lemma('b')"), "--json", *QUICK)
    assert ran.status == 2 and ran.err.startswith("verify: a: ") and ran.err.count("\n") == 1
    assert [f["verdict"] for f in ran.claims.values()] == ["undecided", "proved"]


def test_check_takes_a_leading_minus_and_echoes_first(cli):
    ran = cli("check", "-x^2 <= h", "--where", "-h <= 0", *QUICK)
    assert ran.status == 0 and ran.out.index("<= h") < ran.out.index("proved")


def test_list_audits_nothing(cli, module, begun):
    listed = cli("list", module("a = lemma('a', cites='Lemma 7')"), "--json")
    assert listed.claims["a"]["result"] == "Lemma 7"
    assert "Lemma 4.3" in cli("list").out and not begun()


def test_a_new_module_is_proved_and_never_overwrites(cli):
    assert cli("new", "paper/lemma-2.py", "--json").json["id"] == "lemma_2"
    shown = cli("show", "paper/lemma-2.py", *QUICK)
    assert shown.status == 0 and "lemma_2: proved" in shown.out and "monotone: needed" in shown.out
    assert all(f"\n{word}\n" in shown.out for word in ("Hypotheses", "Derivation", "Units"))
    assert not Path("reports").exists()
    Path("paper/lemma-2.py").write_text("mine")
    assert cli("new", "paper/lemma-2.py").refused("exists")
    assert Path("paper/lemma-2.py").read_text() == "mine"


def test_bound_takes_several_settings_and_finds_the_improved_claim(cli):
    """2 sigma^2 / ((rhobar - rho) m) is 1/50 here, and the Euclidean bound a quarter of it."""
    settings = "--set", "sigma=1", "rho=0", "--set", "rhobar=1"
    answer = cli("bound", "stability.envelope_bias", *settings, "m=100", "--json").json
    assert (answer["printed"], answer["best"]) == ("1/50", "1/200")
    solved = cli("bound", "stability.envelope_bias", *settings, "--target=0.01", "--solve=m")
    assert "least m: 200" in solved.out


def test_replay_names_a_claim_whose_file_changed_and_runs_none_of_it(cli, module):
    path = module("a = lemma('contraction')")  # a built-in claim has this id too
    cli(path, *QUICK)
    assert cli("replay", "reports/results.json", path, "--json").json["stands"]
    path.write_text("open('ran', 'w')")
    ran = cli("replay", "reports/results.json")
    assert ran.status == 1 and ran.out.startswith("contraction: ") and not Path("ran").exists()
    path.unlink()
    assert cli("replay", "reports/results.json").status == 0


@pytest.mark.parametrize(
    ("low", "high", "shown"),
    [
        ("0.2499999", "1.0000001", "[0.249999, 1 + 1e-7]"),
        ("0.999999999999123", "1.2345611", "[1 - 8.8e-13, 1.23457]"),
        ("1." + "0" * 29 + "1999", None, ">= 1 + 1.9e-30"),
        (None, "2.5e+400", "<= 2.5e+400"),
    ],
)
def test_a_bracket_is_shortened_outwards(low, high, shown):
    assert words.bracket({"ratio": {"low": low, "high": high}, "sharp": False}) == shown


@pytest.mark.parametrize(
    ("claim", "conditions", "place"),
    [
        (r"\sum_{t=1}^T \eta_t \le 0", [r"\eta_t = 1/\sqrt t"], "t = 0"),
        ("a(5) <= -1", ["a sequence", "mu > 0", "a(k) = 1/(mu*k) for all k"], "k = 0"),
        ("a(5) <= 0", ["a sequence", "a(k) = 1/log(k) for k >= 1"], "k = 1"),
    ],
)
def test_nothing_follows_from_a_condition_that_is_undefined_at_its_start(
    cli, claim, conditions, place
):
    where = [word for condition in conditions for word in ("--where", condition)]
    assert cli("check", claim, *where).refused(f"undefined at {place}", "start later")
