import pytest

from verify import BadInput, read_claims

GOOD = '[[claim]]\nid = "one"\nclaim = "ln(1 + x) ≤ x"\nwhere = "x > -1"\n'


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    path = tmp_path / "notes.toml"
    text = GOOD + '[[claim]]\nclaim = "a(n) <= 1"\nsequences = ["a(0) = 1", "a(k+1) = a(k)/2"]\n'
    path.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    first, second = read_claims(path)
    assert (first.id, first.echo) == ("one", "log(1 + x) <= x where x real; x > -1")
    assert (second.id, second.droppable) == ("notes_2", ["a_recursion"])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (GOOD + 'wher = "x > 0"', r"claim 1 \('one'\): unknown key 'wher'; did you mean where"),
        (GOOD + "sharpen = 1", "`sharpen` must be a string"),
        (GOOD + "sequences = [1]", "`sequences` must be a list of strings"),
        (GOOD + 'expect = "true"', "`expect` is one of"),
        (GOOD + GOOD, "claim 2 .* an earlier claim has this id"),
        (GOOD + '[[claim]]\nclaim = "x <="', "claim 2: column"),
        (GOOD + "[[claim]]", "claim 2: the key `claim` is missing"),
        (GOOD + "cites = Lemma", "line 5"),
        (GOOD.replace("[[claim]]", "[claim]"), "double brackets"),
        (GOOD.replace("[[claim]]", "[[claims]]"), "unknown key 'claims'"),
        ("", "no claims"),
    ],
)
def test_a_malformed_file_gets_one_line_that_names_the_place(tmp_path, text, words):
    path = tmp_path / "claims.toml"
    path.write_text(text, encoding="utf-8")
    with pytest.raises(BadInput, match=words) as refusal:
        read_claims(path)
    assert str(refusal.value).startswith("claims.toml") and "\n" not in str(refusal.value)


def test_a_refused_claim_does_not_lose_the_others(cli, tmp_path):
    (tmp_path / "claims.toml").write_text(
        GOOD + '[[claim]]\nid = "pole"\nclaim = "0 <= 1/x^2"\n', encoding="utf-8"
    )
    ran = cli("run", "claims.toml", "--json", "--jobs", 1)
    assert ran.status == 2 and "pole: the claim is undefined at x = 0" in ran.err
    assert ran.claims["one"]["verdict"] == "proved"
