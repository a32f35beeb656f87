"""Ordinary work on the page: filters, chosen people, a person's page, and keeping one's place."""

import json
import re
from pathlib import Path
from urllib.request import urlopen

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import odmiana
from tests.web.browsing import expect_heading, settled

PACKAGE = Path(odmiana.__file__).parent
WORDS = {file.stem: json.loads(file.read_bytes()) for file in (PACKAGE / "web/search/static/words").iterdir()}
PHONE = {"viewport": {"width": 320, "height": 640}, "has_touch": True, "is_mobile": True}


def test_filters_and_order_outlast_another_word(visit):
    page = visit("?q=Jan+Kowalski&order=date")
    page.fill("#since", "2026-01-13")
    page.click("#apply")
    settled(page).select_option("#field-0", index=1)
    expect(settled(page).locator("#field-0")).to_have_value(re.compile("field=section"))
    page.fill("#query", "Jan Kowalski burmistrz")
    page.keyboard.press("Enter")
    expect(settled(page).locator("#filters .chip")).to_have_text([re.compile("From: .*13"), re.compile("Section: ")])
    expect(page.locator("#by-date")).to_have_attribute("aria-current", "true")


def test_a_companion_is_removed_by_its_chip_and_the_focus_stays_in_the_panel(visit):
    page = visit("?q=Jan+Kowalski")
    for name in ("Barbara Sadowska", "Henryk Sadowski"):
        page.locator("#companions a", has_text=name).first.press("Enter")
        assert settled(page).evaluate("Boolean(document.activeElement.closest('#panel'))")
    kept = page.locator("#chosen .chip :first-child").last.inner_text()
    page.locator("#chosen .chip").first.click()
    expect(page.locator(".term")).to_have_text(["person Jan Kowalski", f"person {kept}"])
    expect(page.locator("#query")).to_have_value("Jan Kowalski")
    settled(page).locator("#forms a").first.press("Enter")
    expect(settled(page).locator("#forms [aria-current]")).to_be_focused()


@pytest.mark.parametrize("query", ["Kowalski+OR+Nowak", "Jan+Kowalski&exact=true"])
def test_a_companion_narrows_any_kind_of_query(visit, query):
    page = visit(f"?q={query}")
    count = page.locator("#companions small").first.inner_text()
    page.locator("#companions a").first.click()
    assert settled(page).inner_text("h1").split()[0] == count


def test_completion_takes_no_word_from_an_earlier_name(visit):
    page = visit()
    for typed, offered in [("Marka Wró", "Marek Wróbel"), ("Jan Kowalski Jan", "Jan Kowalski + Jan Kowalski")]:
        page.fill("#query", typed)
        expect(page.locator("#suggestions li > span").first).to_have_text(offered)
    page.fill("#query", "Jan Wró")
    expect(page.locator("#suggestions")).to_be_hidden()


def test_enter_on_half_a_name_offers_its_bearers(visit):
    page = visit("?q=kowals")
    page.locator("#beginnings").get_by_role("link", name="Jan Kowalski").click()
    expect_heading(page, "11 articles")


def test_a_person_has_a_page_with_a_feed_and_exports(visit):
    page = visit("?q=Janowi+Kowalskiemu")
    page.click("#to-person")
    expect(page).to_have_url(re.compile(r"/\?person=jan-kowalski$"))
    page.reload()
    expect_heading(page, "Jan Kowalski")
    expect(page.locator("#person")).to_contain_text(re.compile("burmistrz.*Latest mention.*First mention"))
    feed, _, lines = (
        urlopen(url).read() for url in page.locator("#take-away a").evaluate_all("all => all.map(a => a.href)")
    )
    assert feed.count(b"<entry>") == len(lines.splitlines()) == 11
    expect_heading(visit("?person=nikt"), "There is nobody at this address")


def test_back_from_an_article_returns_to_the_same_place(visit, site):
    page = visit("?q=Jan+Kowalski")
    page.mouse.wheel(0, 700)
    page.wait_for_function("() => history.state?.top === 700")
    page.goto(f"{site}api/health")
    page.go_back()
    assert settled(page).evaluate("scrollY") == 700


def test_a_hanging_server_shows_progress_and_then_a_message(visit):
    page = visit("?q=Jan+Kowalski&lang=pl")
    page.clock.install()
    page.route("**/api/search?*", lambda _: None)
    with page.expect_request("**/api/search?*"):
        page.click("#by-date")
    page.clock.fast_forward(1000)
    expect_heading(page, "Trwa wyszukiwanie…")
    page.clock.fast_forward(30_000)
    expect_heading(page, "Serwer zbyt długo nie odpowiada")


def test_a_part_that_fails_says_so_and_can_be_tried_again(visit):
    page = visit("?q=Marek+Wróbel")
    page.route(re.compile("(panel|namesakes)=true"), lambda route: route.abort())
    page.fill("#query", "Jan Kowalski")
    page.keyboard.press("Enter")
    expect_heading(settled(page), "11 articles")
    expect(page.locator("#namesakes")).to_contain_text("could not be loaded")
    page.unroute_all()
    page.locator("#panel").get_by_role("button", name="Try again").click()
    expect(page.locator("#forms")).to_be_visible()


def test_a_phone_has_labelled_periods_and_whole_chips(visit):
    page = visit("?q=person:jan-kowalski+person:marek-wrobel", **PHONE)
    period = page.locator("#timeline a:visible").first
    assert "2026" in period.inner_text()
    assert period.bounding_box()["height"] >= 32
    assert all(chip.bounding_box()["height"] < 36 for chip in page.locator(".chip, .term").all())
    assert page.evaluate("document.documentElement.scrollWidth") <= 320


def test_each_language_has_every_word_with_the_same_gaps():
    def shape(words):
        return {key: set(re.findall(r"{\w+}", text)) for key, text in words.items() if isinstance(text, str)}

    assert set(WORDS) >= {pack.stem for pack in (PACKAGE / "packs").glob("*.pack")}
    for words in WORDS.values():
        assert shape(words) == shape(WORDS["en"])
        assert shape(words["kinds"]["taxon"]) == shape(WORDS["en"]["kinds"]["taxon"])


def test_each_language_has_its_plurals_and_errors(visit):
    page = visit("?q=Jan+Kowalski&field=informator%3Dx")
    assert set(page.locator("#language option").evaluate_all("all => all.map(own => own.value)")) == set(WORDS)
    for code, words in WORDS.items():
        page.select_option("#language", code)
        assert settled(page).inner_text(".notice p") == words["unknownField"]
        plurals = page.evaluate("code => new Intl.PluralRules(code).resolvedOptions().pluralCategories", code)
        assert set(plurals) <= set(words["articles"])


@pytest.mark.parametrize(
    ("address", "options"),
    [
        ("", {}),
        ("?q=Kowalski+person:marek-wrobel&since=2026-01-01", {}),
        ("?q=kowals+OR+Kowalski", PHONE | {"color_scheme": "dark"}),
        ("?person=jan-kowalski", {"color_scheme": "dark"}),
        ("?q=a&since=soon", {}),
    ],
)
def test_axe_finds_nothing_serious(visit, address, options):
    violations = Axe().run(visit(address, **options)).response["violations"]
    serious = [own for own in violations if own["impact"] in ("serious", "critical")]
    assert [(own["id"], own["nodes"][0]["html"]) for own in serious] == []
