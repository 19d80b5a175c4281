"""A real browser on a real server."""

import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from serving import served

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def browser():
    if not (
        path := shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    ):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Chromium on the PATH")
    expect.set_options(timeout=90_000)
    with served() as address, sync_playwright() as playwright:
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        yield (
            playwright.chromium.launch(executable_path=path, args=FLAGS, chromium_sandbox=not is_root),
            address,
        )


@pytest.fixture
def page(browser):
    chromium, address = browser
    context, faults = chromium.new_context(base_url=address, has_touch=True), []
    page = context.new_page()
    page.set_default_timeout(90_000)
    page.on("pageerror", lambda error: faults.append(error))
    page.on(
        "request", lambda request: request.url.startswith((address, "blob:")) or faults.append(request.url)
    )
    yield page
    context.close()
    assert not faults


def cell(page, grid, place):
    return page.locator(f'#{grid} [data-cell="{place}"]')


def settle(page, act, route="moves"):
    with page.expect_response(re.compile(f"/{route}$")):
        act()
    expect(page.locator("#field")).not_to_have_class(re.compile("stale"))


def start(page, mode, preset=None, view="play"):
    page.goto(f"/#{view}")
    expect(page.locator("#field .cell")).to_have_count(81)
    settle(page, lambda: page.select_option("#mode", mode), "games")
    if preset:
        settle(page, lambda: page.select_option("#preset", preset), "games")
