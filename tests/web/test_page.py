"""The page, in a real browser."""

import re

from browsing import browser, cell, page, settle, start  # noqa: F401
from playwright.sync_api import expect
from support import FINNED_TEXT, lattice

import msanalysis as ms


def test_paste_the_finned_box_and_share_it(page):
    page.goto("/#analyse?grid=1x")
    page.fill("#paste", "title: <img src=x onerror=alert(1)>\n" + FINNED_TEXT)
    expect(cell(page, "position", "4,3")).to_have_text("67%")
    expect(cell(page, "position", "5,5")).to_have_text("33%")
    expect(page.locator("#facts")).to_contain_text("4,4 wins 66.7%")
    expect(page.locator("#title")).to_have_text("<img src=x onerror=alert(1)>")
    cell(page, "position", "4,3").click()
    expect(page.locator("#layouts figure")).to_have_count(2)
    with page.expect_download() as download:
        page.click("#download")
    assert ms.load(download.value.path()) == ms.parse(FINNED_TEXT)
    page.reload()
    expect(page.locator("#facts")).to_contain_text("finned-box")


def test_drawing_by_keyboard_shows_a_clash_and_then_a_proof(page):
    page.goto("/#analyse?grid=xxx.xxx")
    cell(page, "position", "1,1").focus()
    page.keyboard.press("5")
    expect(cell(page, "position", "1,1")).to_have_attribute("aria-label", re.compile("clashing clue"))
    for key in ("0", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#why")).to_contain_text("1,2 is safe, by 1 clue")


def test_refusals_are_shown_and_a_stale_answer_never_lands(page):
    page.goto("/")
    page.fill("#paste", "11?\n1O?")
    expect(page.locator("#error")).to_contain_text("line 2, column 2")

    def is_large(request):
        return "/analyze" in request.url and len(request.post_data) > 2000

    # The large board's answer is held back, so that it is still due however slow the machine is.
    page.route("**/api/analyze", lambda route: None if is_large(route.request) else route.continue_())
    with page.expect_request(is_large):
        page.fill("#paste", ms.dumps(lattice(61)[0]))
    with page.expect_event("requestfailed", is_large):
        page.fill("#paste", FINNED_TEXT)
    expect(page.locator("#facts")).to_contain_text("finned-box")


def test_win_a_harsh_game_by_following_the_overlay(page):
    start(page, "harsh")
    settle(page, lambda: page.fill("#bias", "1"), "games")
    page.check("#overlay")
    settle(page, cell(page, "field", "5,5").click)
    while page.locator("#outcome").is_hidden():
        settle(page, page.locator("#field .safe, #field .optimal").first.click)
    expect(page.locator("#outcome")).to_contain_text("You won")


def test_lose_read_why_and_study_the_position(page):
    start(page, "harsh", "expert")
    page.check("#overlay")
    settle(page, cell(page, "field", "8,8").click)
    settle(page, page.locator("#field .odds:not(.optimal)").first.click)
    expect(page.locator("#outcome")).to_contain_text(
        re.compile(r"(A needless guess|A worse guess).*chance of a mine.*(safest cells were|safe to open)")
    )
    expect(page.locator("#field .mine")).to_have_count(99)
    page.click("#study")
    expect(page.locator("#facts")).to_contain_text("Layouts")
    expect(page.locator("#position .cell")).to_have_count(480)


def test_watch_a_ranked_game(page):
    start(page, "ranked", view="watch")
    settle(page, lambda: page.click("#step"), "agent")
    assert page.locator("#field .open").count() >= 9 and not page.locator("#field .n0").count()
    if page.locator("#run").is_enabled():
        page.fill("#speed", "30")
        page.click("#run")
    expect(page.locator("#outcome")).to_contain_text(re.compile("The best agent (won|lost)"))


def test_a_long_press_flags_and_a_reload_keeps_the_game(page):
    page.set_viewport_size({"width": 375, "height": 700})
    start(page, "no-guess")
    box, touch = cell(page, "field", "2,3").bounding_box(), page.context.new_cdp_session(page)
    touch.send(
        "Input.dispatchTouchEvent",
        {"type": "touchStart", "touchPoints": [{"x": box["x"] + 9, "y": box["y"] + 9}]},
    )
    expect(page.locator("#mines-left")).to_have_text("9")
    page.wait_for_timeout(700)
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    page.reload()
    expect(cell(page, "field", "2,3")).to_have_attribute("aria-label", "Row 2, column 3: flagged")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_the_api_docs(page):
    page.goto("/docs")
    expect(page.locator("#api")).to_contain_text("POST /api/analyze")
