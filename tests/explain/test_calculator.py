from dataclasses import replace

import pytest

from theorems.davis_drusvyatskiy import attouch, lipschitz_prox, stability
from verify import Claim
from verify.errors import BadInput
from verify.question import calculate
from verify.terms.build import exp, variables

ERROR, GRADIENT = stability.prox_error, attouch.gradient
x, t = variables("x t")


def at(claim, settings, target=None, solve=None, relatives=()):
    return calculate(claim, dict(s.split("=") for s in settings.split()), target, solve, relatives)


def test_bounds_are_exact():
    assert at(ERROR, "sigma=1 rho=0 rhobar=1 m=100")["printed"] == "1/50"
    assert at(GRADIENT, "alpha=1 rho=0 rhobar=2 u=1/9 l=0")["best"] == "sqrt(2)/3"


def test_a_part_that_is_no_parameter_stays_symbolic():
    found = at(stability.replace_one, "rho=1 rhobar=3 m=5")
    assert found["printed"] == "(L(S[i]) + L(z'))/10"
    assert found["decimals"]["printed"] is None


def test_the_best_bound_is_the_least_that_is_proved_and_applies():
    weak = Claim(id="weak", left=t * x, printed=4 * t, given={"sign": t >= 0, "small": x <= 1})
    better = replace(weak, id="better", printed=t / 2, given={**weak.given, "smaller": 2 * x <= 1})
    false = replace(weak, id="false", printed=t / 9)
    found = at(weak, "t=3", relatives=[false, better])
    assert (found["printed"], found["best"], found["best_from"]) == ("12", "3/2", "better")
    assert "assumes smaller" in found["notes"][0]
    assert at(weak, "t=3 x=1", relatives=[better])["best"] == "12"
    assert at(false, "t=3")["best"] is None


@pytest.mark.parametrize(
    ("claim", "settings", "target", "name", "least"),
    [
        (ERROR, "sigma=1 rho=0 rhobar=1", "0.003", "m", "667"),
        (ERROR, "sigma=1 rho=0 rhobar=1", "0.01", "m", "200"),
        (ERROR, "sigma=1 rho=0 rhobar=1", "0.01 - 1e-40", "m", "201"),
        (ERROR, "sigma=1 rho=0 rhobar=1", "100", "m", "1"),
        (ERROR, "sigma=1 rho=0 m=1", "1", "rhobar", "sqrt(2)"),
        (ERROR, "rho=0 rhobar=1 m=1", "1", "sigma", "0"),
        (GRADIENT, "rhobar=2 rho=1 u=1 l=0", "3", "alpha", "4/9"),
        (GRADIENT, "alpha=1 rho=1 u=1 l=0", "5/2", "rhobar", "5/4"),
        (Claim(id="decay", left=0, printed=exp(-t)), "", "1/2", "t", "-log(1/2)"),
    ],
)
def test_the_solution_is_the_least_value(claim, settings, target, name, least):
    assert at(claim, settings, target, name)["solution"] == least


@pytest.mark.parametrize(
    ("claim", "settings", "target", "name", "note"),
    [
        (ERROR, "sigma=1 rho=0 rhobar=1", "0", "m", "there is no value of m"),
        (GRADIENT, "alpha=1 rho=1 u=1 l=0", "1", "rhobar", "there is no value of rhobar"),
        (GRADIENT, "alpha=1 rho=-1 u=1 l=0", "1", "rhobar", "there is no least rhobar"),
    ],
)
def test_it_says_when_there_is_no_solution(claim, settings, target, name, note):
    found = at(claim, settings, target, name)
    assert found["solution"] is None
    assert found["notes"][0].startswith(note)


def test_a_dip_that_the_search_misses_spoils_the_proof():
    dip = (1 - exp(-((1000 * (t - 3)) ** 2))) * 100 / t
    found = at(Claim(id="dip", left=0, printed=dip, given={"sign": t >= 1}), "", "1", "t")
    assert found["solution"] is None


@pytest.mark.parametrize(
    ("claim", "settings", "cause"),
    [
        (ERROR, "sigma=1 rho=2 rhobar=1 m=3", "hypothesis gap"),
        (ERROR, "sigma=1 rho=0 rhobar=1 m=0", "hypothesis sample_size"),
        (lipschitz_prox.lipschitz_prox, "alpha=1 rho=-2 rhobar=-1", "hypothesis positive_step"),
        (stability.replace_one, "rho=0 rhobar=1 m=3 i=4", "hypothesis replacement"),
        (ERROR, "sigma=1 rho=0 rhobar=1 m=2.5", "whole number"),
        (ERROR, "sigma=1 rho=0 rhobar=1", "a value for m"),
        (ERROR, "sigm=1", "did you mean sigma"),
        (ERROR, "sigma=1/0", "undefined"),
        (GRADIENT, "alpha=1 rho=0 rhobar=2 u=0 l=1", "undefined"),
    ],
)
def test_bad_values_are_refused_by_name(claim, settings, cause):
    with pytest.raises(BadInput, match=cause):
        at(claim, settings)
