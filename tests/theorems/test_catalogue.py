import pytest

from verify import BadInput
from verify.results.source import labels
from verify.run.catalogue import built_in, improved, one, select, sources


def ids(*selectors):
    return [entry.id for entry in select([str(selector) for selector in selectors])]


def test_claims_come_in_the_order_of_the_paper():
    wanted = ["stability.replace_one", "stability.prox_error", "mcdiarmid.mgf", "lipschitz_prox"]
    wanted += ["attouch.prox", "glm.gradient", "glm.gradient.corrected", "contraction"]
    assert [name for name in ids() if name in wanted] == wanted


@pytest.mark.parametrize(
    ("selector", "inside", "outside"),
    [
        ("stability", "stability.prox_error.improved", "mcdiarmid.mgf"),
        ("4.1", "stability.envelope_bias", "l1_geometry.holder"),
        ("4.2", "mcdiarmid.tail", "stability.prox_error"),
        ("(4.2)", "stability.prox_error", "mcdiarmid.tail"),
        ("4.15", "l1_geometry.holder", "stability.replace_one"),
        ("a.4", "contraction", "rademacher.linear"),
        ("5.3", "glm.graph", "attouch.gradient"),
        ("Theorem 5.1", "attouch.graph", "glm.values"),
        ("foster_sekhari_sridharan", "chain_rule", "contraction"),
        ("chain_rule", "chain_rule", "chain_rule.corrected"),
    ],
)
def test_a_selector_names_its_claims_and_no_others(selector, inside, outside):
    assert inside in ids(selector) and outside not in ids(selector)


def test_a_claim_that_is_named_twice_is_audited_once():
    assert ids("4.3", "A.4", "lipschitz_prox") == ["lipschitz_prox", "contraction"]


def test_a_mistyped_selector_gets_a_suggestion():
    with pytest.raises(BadInput, match="did you mean lipschitz_prox"):
        select(["lipshitz_prox"])


def test_the_relatives_of_a_claim_are_its_improved_forms():
    assert [c.id for c in improved(one("stability.prox_error"))] == [
        "stability.prox_error.improved"
    ]


def test_a_citation_may_name_several_results():
    assert labels("Claims 2 and 3, (5.10)") == ["claim 2", "claim 3", "(5.10)"]
    assert labels("§3.1; Poster, items 17, 18") == ["section 3.1", "item 17", "item 18"]


def test_every_result_of_a_source_is_audited_or_has_a_reason():
    catalogue = built_in()
    for record in sources(catalogue):
        own = [entry for entry in catalogue if entry.source.name == record["name"]]
        for result, row in zip(own[0].source.results, record["coverage"], strict=True):
            assert bool(row["claims"]) != bool(result.reason), row
        covered = {name for row in record["coverage"] for name in row["claims"]}
        assert covered == {entry.id for entry in own} >= set(record["main"])


def test_a_claim_belongs_to_the_module_that_makes_it(module, tmp_path):
    module("base = lemma('base')", name="paper/first.py")
    second = module(
        "from .first import base",
        "from verify import szarek",
        "alias = base",
        "many = [lemma(f'many.{k}') for k in range(2)]",
        "_private = lemma('private')",
        name="paper/second.py",
    )
    (tmp_path / "paper" / "plot.py").write_text("raise RuntimeError('never imported')")
    assert ids(second) == ["many.0", "many.1"]
    assert ids(f"{second}::many.1") == ["many.1"]
    assert ids(tmp_path / "paper") == ["base", "many.0", "many.1"]


def test_two_claims_may_not_share_an_id(module):
    with pytest.raises(BadInput, match="two claims have the id 'a' in .*twice.py"):
        ids(module("one, two = lemma('a'), lemma('a')", name="twice.py"))
    with pytest.raises(BadInput, match="two claims have the id 'a', in .*one.py and .*two.py"):
        ids(*(module("a = lemma('a')", name=name) for name in ("one.py", "two.py")))
