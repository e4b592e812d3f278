import doctest
import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize(
    "page", ["tutorial.md", "claims.md", "modules.md", "scan.md", "gallery.md"]
)
def test_the_examples_of_a_page_give_what_it_shows(page, cli):
    blocks = re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)
    assert blocks
    for language, text in blocks:
        if language == "console":
            for command, *shown in (part.splitlines() for part in text.split("$ verify ")[1:]):
                ran = cli(*shlex.split(command))
                assert all(line in ran.out + ran.err for line in shown), ran
        elif language == "pycon":
            example = doctest.DocTestParser().get_doctest(text, {}, page, None, 0)
            assert doctest.DocTestRunner().run(example).failed == 0
        else:
            Path(text.split()[1]).write_text(text, "utf-8")


def test_the_examples_get_their_verdicts_and_are_short(cli):
    tested_apart = ("methods.toml", "weakly_convex.toml")
    files = [p for p in sorted((ROOT / "examples").glob("*.*")) if p.name not in tested_apart]
    ran = cli("run", *files, "--json", "--effort", "quick", "--jobs", 1)
    verdicts = {
        name: ran.claims[name]["verdict"] for name in ("sgd", "massart", "squares_keep_order")
    }
    assert (ran.status, list(verdicts.values())) == (0, ["proved", "proved", "refuted"])
    assert all(len(p.read_bytes().splitlines()) < 30 for p in (ROOT / "examples").glob("*.py"))
