"""A toy paper with one erratum, really audited, so that the report is tested on true results."""

from copy import deepcopy
from dataclasses import replace

import pytest

from verify import Claim, Note, Options, audit, family, tacit, variables
from verify.text.expression import with_bound

x, y, t = variables("x y t")


@family({})
def plane(instance):
    instance.real(x)
    instance.real(y)
    instance.real(t) if instance.relaxed("weight") else instance.positive(t)


young = Claim(
    id="young",
    cites="Lemma 1",
    title="A product is at most a third of the squares",
    left=x * y,
    printed=(x**2 + y**2) / 3,
    families=[plane],
    expect="refuted",
    notes=[Note("effect", "The constant of the abstract changes too.")],
)
corrected = replace(
    young,
    id="young.corrected",
    title="A half in place of a third",
    printed=(x**2 + y**2) / 2,
    proof=lambda p: p.bound(x * y, p.square(x - y), keep=[x**2, y**2]),
    expect="proved",
    notes=[],
)
weighted = Claim(
    id="weighted",
    cites="Theorem 2",
    title="The same with a weight",
    given={"weight": tacit(t > 0, words="The weight is positive.")},
    left=t * x * y,
    printed=2 * t * (x**2 + y**2),
    proof=lambda p: p.times(p.use(corrected), t),
    families=[plane],
    notes=[Note("slip", "The proof has a sign wrong."), Note("artefact", "A square is lost.")],
)


def _audited(*claims, seed=0):
    options = Options(seed=seed, effort="quick")
    return {
        "format": 1,
        "seed": seed,
        "effort": "quick",
        "sources": [
            {
                "name": "Toy",
                "reference": "A toy paper",
                "main": ["young", "weighted"],
                "coverage": [
                    {"result": "Lemma 1", "claims": ["young", "young.corrected"], "reason": ""},
                    {"result": "Theorem 2", "claims": ["weighted"], "reason": ""},
                    {"result": "Remark 3", "claims": [], "reason": "It states no inequality."},
                ],
            }
        ],
        "claims": [
            audit(c, options) | {"source": "Toy", "command": f"verify run {c.id}"} for c in claims
        ],
    }


@pytest.fixture(scope="session")
def toy_paper():
    return _audited(young, corrected, weighted)


@pytest.fixture
def results(toy_paper):
    return deepcopy(toy_paper)


@pytest.fixture
def on_another_seed():
    return _audited(young, corrected, weighted, seed=7)


@pytest.fixture
def changed():
    return _audited(with_bound(weighted, "printed / 8"))
