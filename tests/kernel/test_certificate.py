"""An altered certificate is rejected, or proves nothing false."""

import json
from dataclasses import replace
from fractions import Fraction
from random import Random

import pytest

from theorems.davis_drusvyatskiy.lipschitz_prox import lipschitz_prox
from verify.kernel.axioms import AXIOMS
from verify.kernel.certificate import check
from verify.kernel.checker import RULES
from verify.kernel.rejection import Rejected
from verify.prove.derive import derive
from verify.terms import store
from verify.terms.build import E, variables
from verify.terms.claim import Claim
from verify.terms.term import variable

x, c = variables("x c")
P = variable("P", "law real")


def proof(p):
    p.fix({x: P})
    return p.show(E(x, P, x) <= (E(x, P, x**2) + c**2) / (2 * c), p.mean(x, p.square(x - c)))


MEAN = Claim(
    id="mean",
    given={"positive": c > 0},
    left=E(x, P, x),
    printed=E(x, P, x**2) / (2 * c) + c / 2,
    proof=proof,
)
EACH = pytest.mark.parametrize("claim", [MEAN, lipschitz_prox], ids=lambda claim: claim.id)


def accepted(claim, certificate):
    try:
        return check(claim, certificate, {})
    except Rejected:
        return None


def alterations(step, number, terms):
    """Each way to change one thing in a step."""
    yield from ({**step, "rule": rule} for rule in RULES if rule != step["rule"])
    if step["rule"] == "cite":
        yield from ({**step, "data": name} for name in AXIOMS if name != step["data"])
    for key, count in (("terms", terms), ("from", number), ("sides", number)):
        old = step.get(key, [])
        for k in range(len(old)):
            yield {**step, key: old[:k] + old[k + 1 :]}
            for new in set(range(count)) - {old[k]}:
                yield {**step, key: [*old[:k], new, *old[k + 1 :]]}


def altered(certificate, each_step=None):
    """The certificate with one step changed: in every way, or in so many ways for each step."""
    steps, random = certificate["steps"], Random(0)
    for k, step in enumerate(steps):
        ways = list(alterations(step, k, len(certificate["terms"])))
        for new in random.sample(ways, each_step) if each_step else ways:
            yield {**certificate, "steps": [*steps[:k], new, *steps[k + 1 :]]}


def forged(claim, false):
    """The certificate of `claim`, but that its last step is said to give `false`."""
    honest, table = derive(claim).certificate, store.Table()
    assert list(map(table.add, store.read(honest["terms"]))) == list(range(len(table.rows)))
    steps, last = json.loads(json.dumps(honest["steps"])), honest["goals"]["conclusion"]
    steps[last]["terms"][0] = table.add(false.conclusion)
    return {"terms": table.rows, "steps": steps[: last + 1], "goals": {"conclusion": last}}


def halved(claim):
    return replace(claim, printed=Fraction(1, 2) * claim.bound)


@EACH
def test_a_certificate_is_plain_data(claim):
    assert accepted(claim, json.loads(json.dumps(derive(claim).certificate))).complete
    assert accepted(claim, forged(claim, claim)).complete


@EACH
def test_a_certificate_proves_no_other_claim(claim):
    certificate, used = derive(claim).certificate, derive(claim).derivation.used
    weaker = [claim.without(name) for name in used if name in claim.droppable]
    for other in (halved(claim), replace(claim, strict=True), *weaker):
        assert accepted(other, certificate) is None
    assert accepted(halved(claim), forged(claim, halved(claim))) is None


@EACH
def test_a_step_that_is_dropped_or_merely_assumed_is_missed(claim):
    certificate = derive(claim).certificate
    steps, table = certificate["steps"], store.Table()
    for t in store.read(certificate["terms"]):
        table.add(t)
    assumed = {"rule": "assume", "terms": [table.add(derive(claim).sequent.conclusion)]}
    k = certificate["goals"]["derived"]
    for rest in ([], [assumed]):
        changed = {**certificate, "terms": table.rows, "steps": steps[:k] + rest + steps[k + 1 :]}
        assert accepted(claim, changed) is None


def test_no_change_to_one_step_proves_anything_false(model):
    models = [model(Random(seed)) for seed in range(30)]
    models = [values for values in models if values.meets(MEAN.assumptions)]
    certificate, said, rejected = derive(MEAN).certificate, set(), 0
    for changed in altered(certificate):
        derivation = accepted(MEAN, changed)
        rejected += derivation is None
        said |= {fact.says for fact in derivation.goals.values()} if derivation else set()
    assert rejected > 500 and said and models
    assert all(values(p).sure.all() for p in said for values in models)


@pytest.mark.parametrize(
    ("claim", "each_step"), [(MEAN, 10), (lipschitz_prox, 1)], ids=["mean", "prox"]
)
def test_no_change_to_one_step_mends_a_forgery(claim, each_step):
    false = halved(claim)  # both bounds are attained
    changes = altered(forged(claim, false), each_step)
    assert not any(accepted(false, changed) for changed in changes)


@pytest.mark.parametrize(
    "damage",
    [
        {"steps": [{"rule": "restate", "terms": [0], "from": [0]}]},  # it rests on itself
        {"steps": None},
        {"terms": [["num", [], "1/0"]]},
        {"terms": [["add", [0, 0]]]},
        {"terms": [["var", [], ["p", "prop"]]]},
        {"goals": {"conclusion": 0}},
        {"goals": {"anything": 0}},
    ],
)
def test_a_malformed_certificate_is_rejected(damage):
    assert accepted(MEAN, {**derive(MEAN).certificate, **damage}) is None
