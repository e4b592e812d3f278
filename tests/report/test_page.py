"""The page in a real browser: the Chromium on PATH."""

import shutil
from contextlib import contextmanager

import pytest

from verify.report import html
from verify.report import page as report_page
from verify.results.formulas import formula, tabled
from verify.terms.build import exp, sqrt, total
from verify.terms.term import variable

MARKUP = "</noscript></script></pre>--><img src=x onerror=alert(1)>\"'{{7*7}}"


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("no Chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def opened(browser, tmp_path):
    """Opens a report, and fails if it writes to the console or asks for anything."""

    @contextmanager
    def open_(results, **options):
        path, noise = tmp_path / "index.html", []
        path.write_text(html(results), encoding="utf-8")
        with browser.new_page(**options) as page:
            for event in ("console", "pageerror", "dialog"):
                page.on(event, lambda what: noise.append(what))
            page.on("request", lambda request: noise.append(request.url))
            page.goto(path.as_uri())
            yield page
        assert {str(what).partition("?")[0] for what in noise} == {path.as_uri()}

    return open_


def shown(page):
    return page.locator("article:visible").evaluate_all("all => all.map(a => a.id)")


def listed(page):
    rows = page.locator("#the-table [data-claim]:visible")
    return rows.evaluate_all("all => all.map(row => row.dataset.claim)")


def broken_links(page):
    """On a page that runs no script, and so holds every sheet."""
    return page.evaluate(
        """[...document.querySelectorAll("[href]:not(link)")].map(a => a.getAttribute("href"))
           .filter(to => !document.getElementById(to.split("#")[1]))"""
    )


def printing(page):
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")


def test_the_page_leads_with_the_erratum_even_without_javascript(opened, results):
    with opened(results, java_script_enabled=False) as page:
        assert "1 false statement: Lemma 1" in page.inner_text("#the-summary")
        assert "2 main conclusions. 1 is false as stated" in page.inner_text("#the-summary")
        assert page.locator("h2").first.inner_text() == "False statements"
        errata = page.inner_text("#the-errata")
        assert (
            "left side" in errata
            and "A half in place of a third" in errata
            and "Theorem 2" in errata
        )
        assert "Not audited. It states no inequality." in page.inner_text("#the-coverage")
        assert not page.locator("form").is_visible()
        assert page.locator("article:visible").count() == 3
        assert broken_links(page) == []


def test_the_reader_meets_the_summary_and_then_one_claim_at_a_time(opened, results):
    with opened(results) as page:
        assert page.locator("article").count() == 0
        fonts = page.evaluate("document.fonts.ready.then(all => [...all].map(f => f.status))")
        assert fonts == ["loaded"] * 4
        page.click("nav a[href='#the-graph']")
        page.click("svg.graph a[data-name=weighted]")
        assert shown(page) == ["weighted"] and not page.is_visible("#the-summary")
        for key, reached in (("k", "young.corrected"), ("k", "young"), ("j", "young.corrected")):
            page.keyboard.press(key)
            assert page.evaluate("document.activeElement.id") == reached
        assert page.locator("article").count() == 1


def test_back_and_reload_keep_the_place_and_what_was_unfolded(opened, results):
    with opened(results, viewport={"width": 900, "height": 300}) as page:
        link = page.locator("#the-errata a[href='#young']").last
        link.scroll_into_view_if_needed()
        in_errata = page.evaluate("scrollY")
        link.click()
        assert in_errata > 300 and page.evaluate("scrollY") == 0
        page.click("summary:has-text('A script')")
        page.evaluate("scrollTo(0, 700)")
        page.reload()
        assert shown(page) == ["young"] and page.evaluate("scrollY") == 700
        assert page.is_visible("text=from mpmath import")
        page.go_back()
        assert shown(page) == [] and page.evaluate("scrollY") == in_errata


def test_a_link_restores_the_filter_and_opens_its_claim(opened, results):
    with opened(results) as page:
        page.select_option("select", "proved")
        page.keyboard.type("/SIGN wrong")
        assert listed(page) == ["weighted"]
        page.keyboard.press("Enter")
        with page.context.browser.new_page() as other:
            other.goto(page.url)
            assert shown(other) == ["weighted"] and other.input_value("select") == "proved"
            other.click("text=1 of 1 shown")
            assert listed(other) == ["weighted"] and other.input_value("input") == "SIGN wrong"
            other.keyboard.press("Escape")
            assert len(listed(other)) == 3


def test_a_search_for_a_result_finds_that_result(opened, results):
    names = ["Theorem 4.1, (4.2)", "Theorem 4.21", "Theorem 4.2, (4.7)", "Claims 2 and 3"]
    mention = [{"kind": "remark", "text": "Unlike Theorem 4.2 and Lemma 9, it's easy."}]
    claims = [{"id": f"c{k}", "result": name, "notes": mention} for k, name in enumerate(names)]
    with opened({"claims": claims}) as page:
        for typed, found in {
            "Theorem 4.2": "c2",
            "thm. 4.2": "c2",
            "(4.2)": "c0",
            "4.2": "c0 c2",
            "Theorem 4.1, (4.2)": "c0",
            "claim 3": "c3",
            "c1": "c1",
            "lemma 9 it's": "c0 c1 c2 c3",
            "Theorem 9": "",
            "[(*": "",
        }.items():
            page.fill("input", typed)
            assert listed(page) == found.split(), typed


def test_the_summary_counts_the_sharp_bounds_that_its_link_shows(opened, results):
    results["claims"].append(results["claims"][1] | {"id": "as_printed"})
    with opened(results) as page:
        assert "to 30 digits (1 of them in a corrected" in page.inner_text("#the-summary")
        page.click("text=2 bounds are")
        assert listed(page) == ["young.corrected", "as_printed"]


def test_the_summary_prints_as_a_referees_version_and_a_claim_as_itself(opened, results):
    paper = "getComputedStyle(document.body).backgroundColor.match(/\\d+/g).map(Number)"
    with opened(results, color_scheme="dark") as page:
        assert max(page.evaluate(paper)) < 50
        printing(page)
        assert page.evaluate(paper) == [255, 255, 255] and shown(page) == []
        assert all(page.is_visible(f"#the-{part}") for part in ("errata", "table", "coverage"))
        page.goto(page.url + "#weighted")
        printing(page)
        assert shown(page) == ["weighted"] and not page.is_visible("#the-errata")
        assert page.is_visible(".proof")


def marked(value, key=""):
    """`value` with markup after every string that is not a number or one of a few fixed words."""
    if isinstance(value, dict):
        return {k: v if k == "evidence" else marked(v, k) for k, v in value.items()}
    if key == "terms" and isinstance(value, list):
        return [["var", [], marked(r[2][:1]) + r[2][1:]] if r[0] == "var" else r for r in value]
    if isinstance(value, list):
        return [marked(v, key) for v in value]
    if key == "latex":
        return value + r"\text{<img src=x>}"
    fixed = key in ("low", "high", "verdict", "kind", "status")
    return value + MARKUP if isinstance(value, str) and not fixed else value


@pytest.mark.parametrize("scripts", [True, False])
def test_markup_in_any_field_stays_text(opened, results, scripts):
    with opened(marked(results), java_script_enabled=scripts) as page:
        page.keyboard.press("j")
        assert page.locator("img").count() == 0 and page.locator("script").count() == 1
        assert "verify run young" + MARKUP in page.text_content("article")
        assert scripts or broken_links(page) == []


def test_a_changed_claim_is_said_to_be_changed_and_is_no_erratum(changed):
    page = html(changed)
    assert "This run changed 1 claim" in page and "with the bound printed / 8" in page
    for words in ("False statements", "False<dd>", "What survives"):
        assert words not in page


def test_rounding_error_is_not_drawn_as_a_ratio_above_the_proved_bound(results):
    results["claims"][2]["profiles"] = {"t": [[1, 0.25], [10, 0.25], [100, 4e4]]}
    article = html(results).partition('<article id="weighted"')[2]
    assert "from 1 to 10." in article and "rounding error: 1 point above the proved" in article


def test_a_subscript_in_words_is_lowered_and_its_square_is_not(results):
    results["claims"][0]["title"] = "L_F² bounds prox_error by m^(1/4) from 3e+08"
    assert "L<sub>F</sub>² bounds prox_error by m<sup>1/4</sup> from 3×10<sup>8</sup>" in html(
        results
    )


def test_a_claim_that_crashed_is_shown_with_its_reason():
    page = html({"claims": [{"id": "slow", "verdict": "undecided", "reason": "it hung"}]})
    assert "It hung." in page and "None" not in page.partition("<main>")[2]


def test_the_page_grows_in_proportion_to_its_claims(results):
    def size(n):
        copies = [results["claims"][2] | {"id": f"c{k:03}"} for k in range(n)]
        return len(html(results | {"claims": copies}))

    assert size(120) - size(80) == pytest.approx(size(80) - size(40), rel=0.02)


@pytest.mark.parametrize("width", [360, 1280])
def test_long_formulas_break_and_nothing_scrolls_sideways(opened, results, width):
    x = variable("x")
    long = total(exp(x / k) for k in range(2, 40))
    parts = [long <= long**2, sqrt(1 + long / (long + 1)) <= x**long, x <= 7**200]
    claim = tabled({"id": "long", "statement": {"parts": list(map(formula, parts)), "given": []}})
    results["claims"].append(claim)
    spilt = """[document.documentElement, ...document.querySelectorAll("main div, td")]
        .filter(e => e.scrollWidth > e.clientWidth + 1).map(e => e.textContent)"""
    with opened(results, viewport={"width": width, "height": 700}) as page:
        for place in ("the-summary", "the-table", "weighted", "long"):
            page.goto(page.url.partition("#")[0] + f"#{place}")
            assert page.is_visible(f"#{place}") and page.evaluate(spilt) == []
        assert page.locator("article math").count() > 40


def test_a_page_is_the_same_from_fresh_from_kept_and_from_unkept_templates(
    results, tmp_path, monkeypatch
):
    def drawn(bytecode):
        monkeypatch.setattr(report_page, "cache_from_source", lambda _: str(bytecode / "page.pyc"))
        report_page._environment.cache_clear()
        return html(results)

    try:
        assert drawn(tmp_path) == drawn(tmp_path) == drawn(tmp_path / "missing")
        assert any(tmp_path.glob("*.template"))
    finally:
        report_page._environment.cache_clear()
