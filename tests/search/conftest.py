import numpy as np
import pytest

from verify import claim_from_text
from verify.search.generic import instances
from verify.search.objective import Objective
from verify.search.population import Population


@pytest.fixture
def objective():
    """The objective of a formula, on the first of its generic instances."""

    def of(formula):
        claim = claim_from_text(formula)
        instance = next(instances(claim))
        return Objective(claim.conclusion, instance, instance.constraints(claim))

    return of


@pytest.fixture
def population(objective):
    return lambda formula, seed=0: Population(objective(formula), np.random.default_rng(seed))
