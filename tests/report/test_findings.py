from verify.report import findings


def section(text, title):
    return text.partition(f"## {title}")[2].partition("\n## ")[0]


def test_an_erratum_comes_with_its_correction_and_what_it_affects(results):
    errata = section(findings(results), "False statements")
    assert "**Lemma 1** (`young`)" in errata
    assert "*As it reads.* `x*y <= (x^2 + y^2)/3`" in errata
    assert "(`young.corrected`, proved)" in errata
    assert "The conclusion becomes `x*y <= (x^2 + y^2)/2`." in errata
    assert "Resting on the correction: `weighted`." in errata
    assert "The constant of the abstract changes too." in errata


def test_remarks_are_kept_apart_by_kind(results):
    text = findings(results)
    assert "The weight is positive." in section(text, "Tacit hypotheses")
    assert "sign wrong" in section(text, "Slips") and "sign wrong" not in section(text, "Likely")
    assert "square is lost" in section(text, "Likely")
    assert "multiplied by 0.25." in section(text, "Loose constants")


def test_a_conclusion_is_proved_once_corrected_only_if_its_correction_is(results):
    assert "false as it reads, and proved once corrected" in findings(results)
    results["claims"][1]["verdict"] = "supported"
    assert "proved once corrected" not in findings(results)
    assert "but is not proved" in section(findings(results), "Main conclusions")


def test_the_findings_are_the_same_on_another_seed(results, on_another_seed):
    assert results["claims"] != on_another_seed["claims"]
    assert findings(results) == findings(on_another_seed)


def test_the_findings_read_nothing_that_the_search_found(results):
    before = findings(results)
    for finding in results["claims"]:
        finding["ratio"]["low"], finding["sharp"] = None, False
        for field in ("witness", "worst", "counterexample", "needed", "ledger", "limit", "seconds"):
            finding.pop(field, None)
    assert findings(results) == before


def test_a_changed_claim_is_no_erratum(changed):
    text = findings(changed)
    assert "`weighted`, with the bound printed / 8: refuted." in section(text, "Changed")
    assert "## False" not in text and "## Main conclusions" not in text


def test_markup_stays_text(results):
    results["claims"][0]["title"] = "<img src=x>\n# [a](b)"
    assert r"\<img src=x> # \[a\](b)" in findings(results)


def test_a_probability_bound_that_is_met_only_at_one_is_not_called_sharp():
    from theorems.davis_drusvyatskiy.mcdiarmid import tail
    from verify import Options, audit, report

    finding = audit(tail, Options(effort="quick"))
    del finding["evidence"]  # as the command line does, to keep memory flat
    assert "met trivially" in report.html({"format": 1, "sources": [], "claims": [finding]})
