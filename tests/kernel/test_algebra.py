"""The normal form of a term has the term's value, wherever the term's conditions hold."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verify.kernel.algebra import normal
from verify.terms.build import E, Sample, Sum, eq
from verify.terms.defined import conditions


def spliced(g):
    """A function of all the coordinates of a splice of two drawn samples."""
    (S, T), (i, j), law = g.samples, g.integers, Sample(g.P, g.n)
    body = Sum(j, 1, g.n, j * g.sample(3)[j]) * g.pick([S, T])[1]
    return E(S, law, E(T, law, g.pick([body, Sum(i, 1, g.n, i * body)])))


KINDS = {
    "numbers": lambda g: g.real(2),
    "binders": lambda g: g.pick([g.mean, g.sum, g.sup])(2),
    "vectors": lambda g: g.vector(3),
    "samples": spliced,
}


@pytest.mark.parametrize("kind", KINDS)
def test_the_normal_form_has_the_value_of_the_term(kind, model, terms):
    compared = set()

    @settings(derandomize=True, max_examples=100, deadline=None, database=None)
    @given(st.randoms(use_true_random=True))
    def agrees(random):
        t = KINDS[kind](terms(random))
        for values in (model(random) for _ in range(3)):
            if values.meets(conditions(t)) and values(eq(t, t)).defined.all():
                found = values(eq(t, normal(t)))
                assert found.possible.all(), (t, normal(t), values.values)
                if found.defined.all() and normal(t) is not t:
                    compared.add(t)

    agrees()
    assert len(compared) >= 30
