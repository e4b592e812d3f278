"""The command `verify`, and small modules of claims for it to run."""

import json
from dataclasses import dataclass
from time import sleep

import pytest

from verify.cli import main

pytest_plugins = ["pytester"]

# `lemma` claims 2xy <= c (x^2 + y^2), which is true just if c >= 1. `before` runs in its proof.
PREAMBLE = """
import os, time
from pathlib import Path
from verify import Claim, Fault, Fraction, family, variables

x, y = variables("x y")

@family()
def plane(instance):
    instance.real(x)
    instance.real(y)

def lemma(id, c=1, before=lambda: None, **more):
    def proof(p):
        with Path(__file__).with_name("begun").open("a") as log:
            print(id, os.getpid(), file=log)
        before()
        return p.show(2 * x * y <= x**2 + y**2, p.square(x - y))

    printed = c * (x**2 + y**2)
    return Claim(id=id, left=2 * x * y, printed=printed, proof=proof, families=[plane], **more)

def held():
    while Path(__file__).with_name("hold").exists():
        time.sleep(0.02)
"""


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def claims(self):
        return {finding["id"]: finding for finding in self.json["claims"]}

    def refused(self, *words):
        assert (self.status, self.out, self.err.count("\n")) == (2, "", 1), self
        return all(word in self.err for word in words)


@pytest.fixture
def cli(tmp_path, monkeypatch, capfd):
    """Runs the command in this process, from an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*args):
        with pytest.raises(SystemExit) as stop:
            main([str(arg) for arg in args])
        return Ran(stop.value.code, *capfd.readouterr())

    return run


@pytest.fixture
def module(tmp_path):
    def write(*lines, name="mine.py"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n".join([PREAMBLE, *lines, ""]))
        return path

    return write


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes files, given by name, in the folder from which commands then run."""
    monkeypatch.chdir(tmp_path)

    def files(texts):
        for name, text in texts.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text, encoding="utf-8")

    return files


@pytest.fixture
def begun(tmp_path):
    """(claim, process) for each proof that has been started."""
    log = tmp_path / "begun"
    log.touch()
    return lambda: [(name, int(pid)) for name, pid in map(str.split, log.read_text().splitlines())]


@pytest.fixture
def untimed():
    def strip(results):
        return [{k: v for k, v in f.items() if "seconds" not in k} for f in results["claims"]]

    return strip


@pytest.fixture
def until():
    """Waits for something that another process does."""

    def wait(condition):
        for _ in range(3000):
            if found := condition():
                return found
            sleep(0.02)
        pytest.fail("it never happened")

    return wait
