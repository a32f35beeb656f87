"""Chromium, and pages in it that fail their test on any sign of trouble."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.conftest import lacking


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        lacking("Chromium on the PATH", "docs/page.md")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser, site):
    """Opens the page. A script error, a dialog, a breach of the policy or an outside request fails the test."""
    trouble = []

    def visit(address="", **options):
        page = browser.new_page(**{"locale": "en-GB", **options})
        page.set_default_timeout(10_000)
        page.on("pageerror", trouble.append)
        page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda message: "Content Security" in message.text and trouble.append(message.text))
        page.on("request", lambda request: request.url.startswith(site) or trouble.append(request.url))
        page.goto(site + address)
        return settled(page)

    yield visit
    for context in browser.contexts:
        context.close()
    assert trouble == []


def settled(page):
    """The page, once every part of its view has arrived."""
    page.evaluate(
        """async () => {
            const has = (selector) => document.querySelector(selector);
            for (let waited = 0; !has("main[aria-busy]") || has("[aria-busy=true]");) {
                if (++waited > 3000) throw new Error("the page is still busy");
                await new Promise((resolve) => setTimeout(resolve, 5));
            }
        }"""
    )
    return page


def expect_heading(page, text):
    expect(page.locator("h1")).to_have_text(text)
