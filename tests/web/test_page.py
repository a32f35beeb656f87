"""The search page, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

import odmiana
from tests.web.browsing import expect_heading, settled
from tests.web.serving import serving


def test_a_person_is_completed_and_found_by_keyboard(visit):
    page = visit()
    page.keyboard.type("wrob")
    expect(page.locator("#suggestions li")).to_contain_text(["Marek Wróbel"])
    page.keyboard.press("Escape")
    expect(page.get_by_role("listbox")).to_be_hidden()
    page.keyboard.press("ArrowDown")
    expect(page.get_by_role("listbox")).to_be_visible()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator(".term")).to_have_text(["person Marek Wróbel"])
    expect(page).to_have_url(re.compile(r"\?q=person%3Amarek-wrobel$"))
    expect(page.locator("#chosen .chip")).to_have_text("Marek Wróbel×")
    expect(page.locator("#query")).to_have_value("")
    expect(page).to_have_title("Marek Wróbel – Odmiana")
    page.keyboard.press("Backspace")
    expect_heading(page, "Find a person in every form of their name")


def test_completion_keeps_the_words_before_the_name(visit):
    page = visit()
    page.keyboard.type("budżet jan kow")
    page.locator("#suggestions li").first.click()
    expect(page.locator(".term")).to_have_text(["person Jan Kowalski", "word budżet"])


def test_a_foreign_spelling_and_a_title_are_explained(visit):
    page = visit("?q=prof.+Яна+Ковальского")
    expect(page.locator(".corrected")).to_have_text("“Яна Ковальского” was taken for Jan Kowalski.")
    expect(page.locator(".term")).to_contain_text("(prof)")


def test_highlights_corrections_and_exact_words(visit):
    page = visit("?q=jan+kowalsky")
    expect(page.locator(".corrected")).to_contain_text("“jan kowalsky”")
    assert {"Jan Kowalski", "Janowi Kowalskiemu", "Kowalskiego"} <= set(page.locator("mark").all_inner_texts())
    page.click("#exact")
    expect_heading(page, "Nothing was found")
    page.click("#exact")
    expect_heading(page, "11 articles")


@pytest.mark.parametrize("part", ["#forms a", ".bars a"])
def test_the_panel_filters_and_the_address_keeps_the_filter(visit, part):
    page = visit("?q=Jan+Kowalski")
    link = page.locator(part).first
    count = re.findall(r"\d+", link.get_attribute("aria-label") or link.inner_text())[-1]
    link.click()
    expect_heading(page, re.compile(f"^{count} articles?$"))
    page.reload()
    expect_heading(page, re.compile(f"^{count} articles?$"))
    page.go_back()
    expect_heading(page, "11 articles")


def test_a_companion_joins_the_query(visit):
    page = visit("?q=Jan+Kowalski")
    page.locator("#companions").get_by_role("link", name="Marek Wróbel").click()
    expect(page.locator(".term")).to_have_text(["person Jan Kowalski", "person Marek Wróbel"])
    expect_heading(page, "4 articles")


def test_the_chart_works_by_keyboard_and_a_filter_can_be_removed(visit):
    page = visit("?q=Jan+Kowalski")
    page.focus("#timeline a[tabindex='0']")
    for key in ("Home", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".chip")).to_contain_text(re.compile(r"1\W+31 January 2026|January 1\W+31, 2026"))
    page.click(".chip")
    expect_heading(page, "11 articles")
    page.keyboard.press("/")
    expect(page.locator("#query")).to_be_focused()


def test_sorting_and_paging(visit):
    page = visit("?q=Jan+Kowalski")
    page.click("#by-date")
    expect(page.locator("#by-date")).to_have_attribute("aria-current", "true")
    days = [time.get_attribute("datetime") for time in page.locator("time").all()]
    page.get_by_role("link", name="Next").click()
    expect(page.locator("#hits li")).to_have_count(1)
    days.append(page.locator("time").get_attribute("datetime"))
    assert days == sorted(days, reverse=True)
    assert len(days) == 11


def test_articles_and_queries_stay_text(visit):
    page = visit("?q=Zenon+Czapla")
    expect(page.locator("#hits")).to_contain_text("<img src=x onerror=alert(1)>")
    expect(page.locator("#hits")).to_contain_text("<script>alert(2)</script>")
    assert set(page.locator("mark").all_inner_texts()) == {"Zenon Czapla", "Zenonem Czaplą"}
    assert [a.get_attribute("href") for a in page.locator("#hits a").all()] == ["https://www.example.org/a?b=1"]
    page = visit('?q="<b>x</b>"&form=&field=section=<i>x</i>&lang=constructor')
    expect(page.locator(".term")).to_contain_text("<b>x</b>")
    expect(page.locator("main b, main i")).to_have_count(0)


def test_empty_and_error_states_offer_a_way_out(visit):
    page = visit("?q=Jan+Kowalski&until=1999-01-01")
    page.get_by_role("link", name="Search without the filters").click()
    expect_heading(page, "11 articles")
    settled(page).route("**/api/search?*", lambda route: route.abort(), times=1)
    page.click("#by-date")
    page.get_by_role("link", name="Try again").click()
    expect_heading(page, "11 articles")
    expect(visit("?q=Jan+Kowalski&page=9").get_by_role("link", name="Go to the first page")).to_be_visible()
    expect(visit("?q=Jan+Kowalski&since=soon").locator(".notice")).to_contain_text("A date in the address")


def test_a_missing_index_is_explained(browser, tmp_path):
    with serving(tmp_path / "index.db", "--allow-missing") as site, browser.new_page(locale="en") as page:
        page.goto(site)
        expect_heading(page, "There are no articles here yet")


def test_an_index_of_taxa_is_not_spoken_of_as_people(browser, tmp_path):
    with odmiana.Index(tmp_path / "index.db", kind="taxon") as index:
        index.add([{"id": "1", "text": "Nests of Lasius niger Forel var. itinerans Forel lie here."}])
    with serving(tmp_path / "index.db") as site, browser.new_page(locale="en") as page:
        page.goto(site)
        expect_heading(page, "Find a species however its name is written")
        expect(page.locator("#query")).to_have_attribute("placeholder", re.compile("species"))
        page.get_by_role("link", name="Lasius niger var. itinerans").click()
        expect_heading(page, "1 article")
        expect(page.locator(".term")).to_have_text(["taxon Lasius niger var. itinerans"])


def test_polish_on_a_dark_phone(visit):
    page = visit("?q=Jan+Kowalski", locale="pl", color_scheme="dark", viewport={"width": 320, "height": 640})
    expect_heading(page, "11 artykułów")
    expect(page.locator("body")).to_have_css("background-color", "rgb(23, 22, 21)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    page.select_option("#language", "en")
    expect_heading(page, "11 articles")
    expect(page.locator("html")).to_have_attribute("lang", "en")
