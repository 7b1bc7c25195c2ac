"""Opens each kind of report in headless Chromium."""

import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def report(browser, fits):
    """Opens a fit's report, and fails on a script error, a dialog or a request."""
    page = browser.new_page(offline=True)
    faults = []
    page.on("pageerror", faults.append)
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda request: request.url.startswith("http") and faults.append(request))

    def open_report(name):
        page.goto((fits / name / "report.html").as_uri())
        return page

    yield open_report
    assert faults == []


@pytest.mark.parametrize("name", ["events", "jti", "lda", "pixels", "stm"])
def test_every_report_has_a_verdict_components_and_traces(report, name):
    page = report(name)
    assert "seed" in page.inner_text("#verdict")
    sections = page.eval_on_selector_all("section", "all => all.map(one => one.id)")
    assert sections[0] == "findings"
    assert sections[-2:] == ["diagnostics", "traces"]
    assert "%" in page.inner_text("#components")
    assert page.locator("#traces polyline").count() > 0


def test_numbers_of_topics_are_compared_and_each_topic_has_a_stability(report):
    page = report("lda")
    assert "topics: they" in page.inner_text("#comparison")
    assert page.locator("#comparison figure").count() == 4
    assert page.locator(".card .stability").count() == page.locator(".cards .card").count()


def test_dyads_have_bands_disputes_and_a_forecast_and_save_as_svg(report):
    page = report("events")
    for mark in ("band", "dispute", "forecast"):
        assert page.locator(f"#dyads .{mark}").count() >= 3
    before = page.inner_html("#dyads svg")
    page.select_option("#dyads select", index=1)
    assert page.inner_html("#dyads svg") != before
    with page.expect_download() as download:
        page.click("#dyads button")
    image = ElementTree.fromstring(Path(download.value.path()).read_text())
    assert image.tag == "{http://www.w3.org/2000/svg}svg"
    assert len(image.findall(".//{*}polygon")) == 6
    assert "cooperation up, conflict down" in "".join(image.itertext())


def test_a_period_rescales_a_dyad(report):
    page = report("events")
    before = page.inner_html("#dyads svg")
    page.locator("#dyads input").first.fill("2000-10-01")
    assert page.inner_html("#dyads svg") != before
    assert "2000-07" in before
    assert "2000-07" not in page.text_content("#dyads figure")
    assert "conflict peaked" in page.inner_text("#findings")


def test_the_map_the_list_and_search_pick_a_component(report):
    page = report("events")
    for k in (0, 1):
        page.click(f"#components .bubble[data-component='{k}']")
        assert page.inner_text("#terms h3").startswith(f"frame_{k} (")
    page.click("#components .card:has-text('frame_0')")
    title = page.inner_text("#terms h3")
    assert title.startswith("frame_0")
    assert title in page.inner_text("#findings")

    page.fill("#components input[type=search]", "FRAME_1")
    assert page.inner_text("#terms h3").startswith("frame_1")
    assert page.locator("#components .card").count() == 1
    page.fill("#components input[type=search]", "w03")
    assert page.inner_text("#terms .found").strip() == "w03"
    page.fill("#components input[type=search]", "no such word")
    assert page.locator("#components .card").count() == 0


def test_the_slider_ranks_terms_by_probability_or_by_lift(report):
    page = report("events")
    terms = page.evaluate("data.components[componentOrder[0]].terms")
    for setting, column in (("1", 1), ("0", 2)):
        page.fill("#components input[type=range]", setting)
        ranked = sorted(terms, key=lambda term: -term[column])
        assert page.locator("#terms .word span").all_inner_texts()[:3] == [t[0] for t in ranked[:3]]


@pytest.mark.parametrize("name", ["events", "jti", "stm"])
def test_a_phone_needs_no_sideways_scrolling(report, name):
    page = report(name)
    page.set_viewport_size({"width": 380, "height": 700})
    page.reload()
    assert page.evaluate("document.documentElement.scrollWidth") <= 380


def test_posts_are_coloured_and_stay_text(report):
    page = report("jti")
    assert "lean toward agree" in page.inner_text("#findings")
    assert page.locator("#stance figure").count() == 1
    page.click("#components .bubble[data-component='2']")
    assert "<script>alert(1)</script>" in page.inner_text("#documents")
    assert page.locator("#documents p .term").first.get_attribute("title").startswith("agree")


def test_effects_trends_and_varying_words_are_shown(report):
    page = report("stm")
    assert "side: y, against <b>x</b>" in page.inner_text("#effects")
    assert page.locator("#effects .estimate").count() == 2
    assert page.locator("#trends .band").count() == 2
    assert page.locator("#variants option").count() == 2


def test_groups_have_intervals(report):
    page = report("groups")
    before = page.inner_html("#groups svg")
    page.select_option("#groups select", index=4)
    assert page.inner_html("#groups svg") != before
    assert page.locator("#effects option").count() == 4


def test_terms_stay_text(report):
    shown = report("lda").inner_text("#components")
    for term in ("</script><img>", "<!--", "=1+1", "café"):
        assert term in shown


def test_the_slider_steps_through_the_bars(report):
    page = report("pixels")
    page.fill("#pixels input", "3")
    state = page.locator("#pixels svg").nth(1)
    assert state.text_content() == "Sweep 30"
    assert state.locator("rect").count() > 10 * 25
