"""A real browser on a real server."""

import os
import shutil

import pytest
from serving import served

PATIENCE_MS = 90_000
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="session")
def program():
    """Finds the first of these programs. Without one, the test is skipped; in CI it fails."""

    def find(*names):
        if not (path := next(filter(None, map(shutil.which, names)), None)):
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"no {names[0]} on the PATH")
        return path

    return find


@pytest.fixture(scope="session")
def address():
    with served() as address:
        yield address


@pytest.fixture(scope="module")
def chromium(program):
    from playwright.sync_api import expect, sync_playwright

    path = program("chromium", "chromium-browser", "google-chrome")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        yield playwright.chromium.launch(executable_path=path, args=FLAGS, chromium_sandbox=not is_root)


@pytest.fixture
def open_page(chromium, address):
    """Opens a page in a new profile. A script error, or a request to elsewhere, fails the test."""
    contexts, faults = [], []

    def open_page(at=address, **options):
        context = chromium.new_context(base_url=at, **{"viewport": {"width": 1280, "height": 800}} | options)
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda fault: faults.append(fault.error))
        context.on("request", lambda sent: sent.url.startswith((at, "blob:")) or faults.append(sent.url))
        contexts.append(context)
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(open_page):
    return open_page()


@pytest.fixture
def phone(open_page):
    return open_page(viewport={"width": 390, "height": 664}, has_touch=True, is_mobile=True)
