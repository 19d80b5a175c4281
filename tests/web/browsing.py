"""What a user does on the page."""

import re
import time
from pathlib import Path

from playwright.sync_api import expect

import msanalysis as ms


def cell(page, grid, place):
    return page.locator(f'#{grid} [data-cell="{place}"]')


def has_class(locator, name):
    expect(locator).to_have_class(re.compile(rf"\b{name}\b"))


def says(page, selector, words):
    expect(page.locator(selector)).to_contain_text(words)


def count(page, selector, number):
    expect(page.locator(selector)).to_have_count(number)


def settle(page, act, route="moves"):
    with page.expect_response(re.compile(f"/{route}$")):
        act()
    expect(page.locator("#field")).not_to_have_class(re.compile("stale"))


def start(page, mode="classic", preset=None, view="play"):
    page.goto(f"/#{view}")
    count(page, "#field .cell", 81)
    if mode != "classic":
        settle(page, lambda: page.select_option("#mode", mode), "games")
    if preset:
        settle(page, lambda: page.select_option("#preset", preset), "games")


def begun(page, mode="classic", view="play"):
    """Begins a game that one click cannot win, and returns its board."""
    start(page, mode, "intermediate", view)
    settle(page, cell(page, "field", "8,8").click)
    return board_of(page, "field")


def board_of(page, grid):
    return page.locator(f"#{grid} .cell").evaluate_all("cells => cells.map(cell => cell.ariaLabel)")


def shows(page, grid, board):
    """Waits until the board is as `board_of` gave it."""
    deadline = time.monotonic() + 60
    while board_of(page, grid) != board:
        assert time.monotonic() < deadline
        page.wait_for_timeout(50)


def paste(page, text, words=""):
    """Reads another board into Analyse, and waits until its findings have these words."""
    before = page.url
    page.fill("#paste", text)
    expect(page).not_to_have_url(before)
    says(page, "#findings:not(.faded)", words)


def analysed(page, text, words=""):
    page.goto("/#analyse?grid=1xxx")
    count(page, "#position .cell", 4)
    paste(page, text, words)


def reviewed(page, files, words="Move"):
    page.goto("/#review")
    says(page, "#verdict", "Drop replays")
    page.set_input_files("#review-file", files)
    says(page, "#move-title", re.compile(f"^{words}"))


def drop(page, *files):
    """Drops files, as `samples.file_of` gives them, on the page."""
    page.evaluate(
        """files => {
            const dataTransfer = new DataTransfer();
            for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
            document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        }""",
        [[file["name"], file["buffer"].decode()] for file in files],
    )


def downloaded(page):
    return ms.parse(downloaded_text(page))


def downloaded_text(page):
    with page.expect_download() as download:
        page.click("#download")
    return Path(download.value.path()).read_text("utf-8")


def is_in_sight(locator):
    """Whether its middle is on the screen, with nothing over it."""
    return locator.evaluate(
        """node => {
            const { left, top, width, height } = node.getBoundingClientRect();
            return node.contains(document.elementFromPoint(left + width / 2, top + Math.min(height / 2, 10)));
        }"""
    )


def long_press(page, locator):
    box, touch = locator.bounding_box(), page.context.new_cdp_session(page)
    point = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
    touch.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [point]})
    has_class(locator, "flag")
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
