import json
import os
import signal
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import psutil
import pytest

from verify import Options
from verify.run import folder, journal
from verify.run.catalogue import select
from verify.run.runner import plan

QUICK = "--effort", "quick"


def gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_two_jobs_find_what_one_does(cli, module, untimed, begun):
    path = module("claims = [lemma(f'c{k}', Fraction(k, 2)) for k in range(4)]")
    one, two = (cli(path, "--jobs", jobs, "--json", *QUICK) for jobs in (1, 2))
    assert untimed(one.json) == untimed(two.json)
    assert [f["verdict"] for f in two.claims.values()] == ["refuted"] * 2 + ["proved"] * 2
    assert len({pid for _, pid in begun()}) == 3


def test_a_crash_is_undecided_and_the_next_claim_gets_a_new_worker(cli, module):
    path = module(
        "a = lemma('a', before=lambda: os._exit(7), expect='undecided')", "b = lemma('b')"
    )
    ran = cli(path, "--jobs=1", "--json", *QUICK)
    a, b = ran.claims.values()
    assert (ran.status, a["verdict"], b["verdict"]) == (3, "undecided", "proved")
    assert a["reason"] == "its worker crashed (exit status 7)"
    assert cli("replay", "reports/results.json").status == 0


def test_a_hang_is_undecided_and_its_worker_is_ended(cli, module, begun):
    ran = cli(module("a = lemma('a', before=lambda: time.sleep(1e6))"), "--timeout=0.5")
    assert ran.status == 3 and "time limit of 0.5 s" in ran.out
    assert all(gone(pid) for _, pid in begun())


@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGKILL])
def test_after_a_kill_the_report_stands_and_the_run_goes_on(cli, module, begun, until, blow):
    path = module("a, b = lemma('a'), lemma('b', before=held)")
    Path("hold").touch()
    cli("check", "0 <= 1", "--out=reports")
    earlier = Path("reports/results.json").read_text()
    command = [sys.executable, "-m", "verify", path, "--jobs=1", "--json", *QUICK]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        try:
            until(lambda: len(begun()) == 2)
            until(lambda: any(b"\n" in p.read_bytes() for p in Path("reports").glob(".unf*")))
            (os.killpg if blow == signal.SIGINT else os.kill)(run.pid, blow)
            until(lambda: gone(begun()[1][1]))
            assert b"Traceback" not in run.stderr.read()
        finally:
            Path("hold").unlink()
    assert run.returncode == (130 if blow == signal.SIGINT else -blow)
    assert Path("reports/results.json").read_text() == earlier
    again = subprocess.run(command, capture_output=True, check=True)
    assert [f["verdict"] for f in json.loads(again.stdout)["claims"]] == ["proved", "proved"]
    assert [name for name, _ in begun()] == ["a", "b", "b"]
    assert {p.name for p in Path("reports").iterdir()} == {"index.html", "results.json"}


def test_saved_work_is_not_reused_once_anything_has_changed(module, tmp_path, monkeypatch):
    (tmp_path / "shared").mkdir()
    (tmp_path / "shared" / "far_family.py").write_text("")
    monkeypatch.syspath_prepend(tmp_path / "shared")
    path = module("import far_family", "a, b = (lemma(n, given={'sign': x > 0}) for n in 'ab')")

    def reused(seed=0, effort="quick", without=(), finding=None):
        tasks = plan(select([str(path)]), Options(seed, effort), None, without)
        with (tmp_path / "saved").open("a+b") as file:
            saved = journal.Journal(file, tasks)
            found = tasks[0] in saved
            saved.add(tasks[0], finding or {"id": "a"})
            file.write(b"cut short by a kill")
        return found

    assert not reused() and reused()
    assert not reused(seed=1) and not reused(effort="deep") and not reused(without=["sign"])
    for edited in (path, tmp_path / "sibling.py", tmp_path / "shared" / "far_family.py"):
        with edited.open("a") as file:
            file.write("# edited\n")
        assert not reused() and reused()
    monkeypatch.setattr(journal, "engine", lambda: "another")
    assert not reused(finding={"failure": "stopped"}) and not reused() and reused()


@pytest.mark.parametrize(("edit", "audited"), [("0", "abb"), ("5", "abab")])
def test_saved_work_is_reused_only_if_the_families_build_the_same_instances(
    cli, module, begun, monkeypatch, edit, audited
):
    path = module(
        "@family()",
        "def plane(instance):",
        "    instance.real(x, int(Path('least.txt').read_text()))",
        "    instance.real(y)",
        "a, b = lemma('a'), lemma('b')",
    )
    add = journal.Journal.add

    def interrupted(self, task, finding):
        if finding["id"] == "b":
            raise KeyboardInterrupt
        add(self, task, finding)

    Path("least.txt").write_text("0")
    with monkeypatch.context() as patch:
        patch.setattr(journal.Journal, "add", interrupted)
        assert cli(path, "--jobs=1", *QUICK).status == 130
    Path("least.txt").write_text(edit)
    ran = cli(path, "--jobs=1", "--json", *QUICK)
    assert "".join(name for name, _ in begun()) == audited
    assert Fraction(ran.claims["a"]["witness"]["x"]) >= int(edit)


def test_the_journal_is_closed_before_it_is_deleted(cli, module, monkeypatch):
    unlink, deleted = Path.unlink, []

    def as_on_windows(path, missing_ok=False):
        assert str(path.resolve()) not in [file.path for file in psutil.Process().open_files()]
        deleted.append(path.name)
        unlink(path, missing_ok)

    monkeypatch.setattr(Path, "unlink", as_on_windows)
    assert cli(module("a = lemma('a')"), *QUICK).status == 0
    monkeypatch.setattr(journal.Journal, "add", lambda *_: signal.default_int_handler(2, None))
    assert cli("mine.py", *QUICK).status == 130  # which leaves the journal empty
    assert sum(name.startswith(".unfinished") for name in deleted) == 2


def test_a_write_that_fails_midway_leaves_the_old_file(tmp_path):
    def pieces():
        yield "new"
        raise OSError("the disk is full")

    (tmp_path / "page").write_text("old")
    with pytest.raises(OSError, match="full"):
        folder.write(tmp_path / "page", pieces())
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
