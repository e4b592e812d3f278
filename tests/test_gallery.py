"""The classical methods in examples/. Only three are audited, unless EVERY_CLAIM is set."""

import os
import tomllib
from fractions import Fraction
from pathlib import Path

import pytest

GALLERY = Path(__file__).parents[1] / "examples" / "methods.toml"
CLAIMS = {claim["id"]: claim for claim in tomllib.loads(GALLERY.read_text("utf-8"))["claim"]}
CHEAP = ["douglas_rachford", "last_subgradient_step", "stochastic_gradient"]
EXACT = {
    "gradient_descent_worst_case": "1/18",  # Drori and Teboulle
    "douglas_rachford": "2/3",  # Giselsson and Boyd
    "alternating_projections": "27/256",  # Zamani and Glineur
}


def test_each_is_read(cli):
    listed = cli("list", GALLERY).out
    assert all(name in listed for name in CLAIMS)


@pytest.mark.parametrize("name", CLAIMS if os.environ.get("EVERY_CLAIM") else CHEAP)
def test_a_method_gets_its_verdict(cli, name):
    ran = cli("run", f"{GALLERY}::{name}", "--json", "--effort", "quick", "--jobs", 1)
    found = ran.claims[name]
    assert found["verdict"] == CLAIMS[name].get("expect", "proved")
    if constant := found.get("constant"):
        assert 0.95 < Fraction(constant["low"]) / Fraction(constant["high"]) <= 1
        assert constant["exact"] == EXACT.get(name, constant["exact"])
