"""`verify.check` and `verify.audit` inside a user's program."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import flint
import pytest

import verify

CLAIMS = {"exp(x) >= 1 + x": "proved", "cos(x) <= 1 - x^2/2": "refuted", "x^2 >= 0": "proved"}
SLOW = "sum(sum(sin(j*k*x), j=1..n), k=1..n) <= n^2"


def audited(text):
    return verify.audit(verify.claim_from_text(text))["verdict"]


@pytest.mark.parametrize("verdict", [lambda text: verify.check(text).verdict, audited])
def test_threads_get_their_own_verdicts_and_leave_the_precision_alone(verdict, monkeypatch):
    monkeypatch.setattr(flint.ctx, "prec", 17)
    with ThreadPoolExecutor(6) as threads:
        assert list(threads.map(verdict, [*CLAIMS] * 2)) == [*CLAIMS.values()] * 2
    assert flint.ctx.prec == 17


def test_a_claim_past_its_time_is_undecided_and_the_next_is_audited():
    result = verify.check(SLOW, effort="deep", timeout=0.2)
    assert (result.verdict, result.reason) == ("undecided", "it passed the time limit of 0.2 s")
    assert verify.check("x^2 >= 0", where=None, sequences=None).verdict == "proved"


@pytest.mark.parametrize("bad", [{"timeout": 0}, {"timeout": "1"}, {"where": 3}, {"where": [len]}])
def test_a_bad_argument_is_refused(bad):
    with pytest.raises(verify.BadInput):
        verify.check("x^2 >= 0", **bad)


def test_the_public_names_are_listed():
    assert {"check", "Claim", "BadInput", "exp"} <= set(dir(verify))
    assert "import_module" not in dir(verify)


# Ctrl-C comes while z3 has a question that it cannot answer, or while `check` waits.
INTERRUPTED = f"""
import itertools, os, signal, threading, verify, z3
signal.signal(signal.SIGINT, signal.default_int_handler)
def ctrl_c():
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
def endless(solver, check=z3.Solver.check):
    solver.reset()
    solver.set(rlimit=0, timeout=10**6)
    pigeons = [[z3.FreshBool(ctx=solver.ctx) for _ in range(14)] for k in range(15)]
    solver.add(*map(z3.Or, pigeons))
    for one, other in itertools.combinations(pigeons, 2):
        solver.add(*(z3.Not(z3.And(a, b)) for a, b in zip(one, other)))
    ctrl_c()
    return check(solver)
z3.Solver.check = endless
print('once')
try:
    verify.audit(verify.claim_from_text('x^4*y^2 + x^2*y^4 + 1 >= 3*x^2*y^2'))
except KeyboardInterrupt:
    print('interrupted')
try:
    ctrl_c()
    verify.check({SLOW!r}, effort='deep')
except KeyboardInterrupt:
    print('interrupted')
print(verify.check('x^2 >= 0').verdict)
"""


def test_ctrl_c_reaches_a_script_which_can_go_on(tmp_path):
    (tmp_path / "script.py").write_text(INTERRUPTED)
    ran = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, timeout=100)
    assert (ran.stdout.split(), ran.stderr) == (b"once interrupted interrupted proved".split(), b"")
