"""Every count on the page is the number of hits that a click on it gives, on each engine."""

import pytest
from playwright.sync_api import expect

import odmiana
from tests.namesakes.articles import POLISH, rows
from tests.web.browsing import expect_heading, settled
from tests.web.serving import serving

# Each month has days on both sides of the dates that the tests filter by.
DAYS = ["2026-01-05", "2026-01-25", "2026-04-05", "2026-04-25", "2026-04-25"]
ROWS = [
    row | {"date": DAYS[at % 5], "section": "Sport" if at % 3 else "Kraj", "author": "Ola Lis"}
    for at, row in enumerate(rows(POLISH, 12))
]
FILTERS = "since=2026-01-10&until=2026-04-20&field=section%3DSport"


@pytest.fixture(scope="module")
def site(module_target):
    with odmiana.Index(module_target) as index:
        index.add(ROWS)
    with serving(module_target, "--show", "section", "--show", "author") as address:
        yield address


def click_every_count(page):
    """Returns the ids of the parts that had counts."""
    counts = page.locator("a[data-count]:not(.for-touch a), option[data-count]")
    found = counts.evaluate_all(
        """all => all.map(own => ({
            shown: (own.ariaLabel ?? own.querySelector("small")?.firstChild.data ?? own.textContent)
                .match(/\\d+(?=\\D*$)/)[0],
            part: own.closest("section, select, nav, #person").id,
        }))"""
    )
    start = page.url
    for at, count in enumerate(found):
        counts.nth(at).evaluate(
            """own => {
                if (own.href) return own.click();
                own.selected = true;
                own.parentNode.dispatchEvent(new Event("change"));
            }"""
        )
        assert settled(page).inner_text("h1").split()[0] == count["shown"], page.url
        if page.url != start:
            page.go_back()
            settled(page)
    return {count["part"] for count in found}


@pytest.mark.parametrize("filters", ["", FILTERS], ids=["unfiltered", "filtered"])
@pytest.mark.parametrize("namesake", ["", "bramkarz"], ids=["everyone", "namesake"])
def test_every_count_of_a_search_gives_that_many_hits(visit, filters, namesake):
    page = visit(f"?q=Jan+Kowalski&{filters}")
    if namesake:
        page.locator("#namesakes a", has_text=namesake).click()
        expect(settled(page).locator("#filters")).to_contain_text(namesake)
    assert click_every_count(page) >= {"namesakes", "period", "field-0", "field-1", "timeline", "forms", "companions"}


def test_every_count_elsewhere_gives_that_many_hits(visit):
    assert click_every_count(visit()) == {"commonest", "rising"}
    assert click_every_count(visit("?person=adam-zielinski")) >= {"person", "timeline", "forms", "companions"}


def test_the_other_forms_are_counted_without_the_chosen_one(visit):
    page = visit("?q=Jan+Kowalski&form=Jana+Kowalskiego")
    other = page.locator("#forms a", has_text="Janowi Kowalskiemu")
    count = other.locator("small").inner_text()
    other.click()
    expect_heading(page, f"{count} articles")


def test_a_namesake_outlasts_paging_and_new_words_but_not_another_person(visit):
    page = visit("?q=Jan+Kowalski")
    page.locator("#namesakes a", has_text="bramkarz").click()
    page.get_by_role("link", name="Next").click()
    expect(page.locator("#hits li")).to_have_count(2)
    for query, chips in [("Jan Kowalski stadion", 1), ("Ewa Malinowska", 0)]:
        page.fill("#query", query)
        page.keyboard.press("Enter")
        expect(settled(page).locator("#filters .chip")).to_have_count(chips)
        expect(page.locator("#hits .facts").first).to_contain_text("Ola Lis")
