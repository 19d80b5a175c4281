"""Screenshots, reviews and layouts on the page, and the ways in which a page can lose work or mislead."""

import re

import pytest
from browsing import browser, cell, page, settle, start  # noqa: F401
from PIL import ImageDraw
from playwright.sync_api import expect
from support import FINNED_TEXT, ROOT

import msanalysis as ms
from benchmarks.drawing import screenshot

PHONE = {"width": 375, "height": 667}
LOST = ROOT / "puzzles" / "examples" / "lost.rawvf"


def analysed(page, text, words):
    page.goto("/")
    with page.expect_response("**/api/read"):
        page.fill("#paste", text)
    expect(page.locator("#title")).to_be_empty()
    expect(page.locator("#findings:not(.stale) #facts")).to_contain_text(words)


def test_a_screenshot_is_shown_and_corrected(page, tmp_path):
    image = screenshot(ms.Deal.preset("intermediate").layout(3).position())
    ImageDraw.Draw(image).rectangle((392, 440, 420, 470), "yellow")
    image.save(tmp_path / "shot.png")
    page.goto("/")
    page.set_input_files("#file", tmp_path / "shot.png")
    expect(page.locator("#notes")).to_contain_text("16x16")
    assert page.evaluate("document.getElementById('shot-image').decode().then(() => true)")
    unsure = page.locator("#position .unsure").count()
    page.locator("#corrections button", has_text="F").first.click()
    expect(page.locator("#position .unsure")).to_have_count(unsure - 1)
    expect(page.locator("#position .flag")).to_have_count(1)
    assert "--" not in page.inner_text("#notes") and page.is_visible("#shot")


def test_review_a_replay_and_try_again(page):
    page.goto("/#review")
    page.set_input_files(
        "#review-file", {"name": "<b>x<.rawvf", "mimeType": "text/plain", "buffer": LOST.read_bytes()}
    )
    expect(page.locator("#review-summary")).to_contain_text("Lost at move 27 on a needless")
    expect(page.locator("#review-name")).to_have_text("<b>x<.rawvf")
    expect(page.locator("#chart .mistake")).to_have_count(1)
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#move-title")).to_have_text("Move 26 of 27")
    page.click("#next-mistake")
    expect(page.locator("#move-text")).to_contain_text("is safe, by")
    page.click("#try-again")
    expect(page.locator("#playing")).to_contain_text("16 mines")
    cell(page, "field", "1,9").click()
    expect(page.locator("#outcome")).to_contain_text("A needless guess")
    page.click("#review-game")
    expect(page.locator("#review-summary")).to_contain_text("on a needless")


def test_step_through_a_layout_and_mend_one(page):
    page.goto("/")
    page.fill("#paste", (ROOT / "puzzles/no-guess/beginner-grade-3.txt").read_text("utf-8"))
    expect(page.locator("#layout-verdict")).to_have_text("It needs no guess")
    opened = page.locator("#position .open").count()
    page.locator("#position .safe").first.click()
    expect(page.locator("#position .open")).not_to_have_count(opened)
    page.click("#step-hardest")
    expect(page.locator("#step-text")).to_contain_text("several clues")
    number = int(page.inner_text("#step-text").split()[1])
    page.click("#step-back")
    expect(page.locator("#step-text")).to_contain_text(f"Step {number - 1} of")
    page.fill("#paste", "start: 1,1\n..*\n...")
    expect(page.locator("#layout-verdict")).to_have_text("It needs a guess")
    page.click("#mend")
    expect(page.locator("#layout-verdict")).to_have_text("It needs no guess")
    page.click("#play-layout")
    expect(page.locator("#field .cell")).to_have_count(6)


def test_nothing_in_analyse_is_lost(page):
    analysed(page, FINNED_TEXT, "finned-box")
    expect(page.locator("#candidate-rows tr").first).to_contain_text("4,4")
    page.click("#clear")
    page.click("#undo-edit")
    expect(page.locator("#position .open")).to_have_count(18)
    page.click("#redo-edit")
    expect(page.locator("#position .open")).to_have_count(0)
    page.keyboard.press("Control+z")
    page.fill("#cols", "2")
    page.keyboard.press("Tab")
    expect(page.locator("#position .cell")).to_have_count(10)
    page.go_back()
    expect(page.locator("#position .cell")).to_have_count(25)


def test_hidden_is_reads_the_file_again(page):
    analysed(page, FINNED_TEXT, "finned-box")
    page.set_input_files("#file", {"name": "b.txt", "mimeType": "text/plain", "buffer": b"1 q q\nq q q\n"})
    expect(page.locator("#error")).to_be_visible()
    assert "--" not in page.inner_text("#error")
    page.fill("#hidden-symbol", "q")
    expect(page.locator("#position .cell")).to_have_count(6)


def test_a_click_after_typing_lands_and_a_download_is_as_shown(page):
    analysed(page, "mines: 1\n1F\n??", "forced-guess")
    page.check("#trust")
    page.fill("#total", "2")
    with page.expect_download() as download:
        page.click("#download", delay=400)
    assert ms.load(download.value.path()) == ms.parse("mines: 2\n1*\n??")
    page.click("#share")
    expect(page.locator("#said")).not_to_be_empty()
    page.click("#clear")
    expect(page.locator("#said")).to_be_empty()


def test_links(page):
    analysed(page, "mines: 2\n1??\n???\n???", "1,2")
    link = page.url
    page.click("#clear")
    page.fill("#paste", link)
    expect(page.locator("#position .open")).to_have_count(1)
    page.goto(link[: link.rindex(".")])
    expect(page.locator("#error")).to_contain_text("cut off")


def test_a_game_outlives_another_tab_and_the_settings(page):
    start(page, "classic", "expert")
    settle(page, cell(page, "field", "8,8").click)
    other = page.context.new_page()
    other.goto("/#play")
    expect(other.locator("#field .cell")).to_have_count(480)
    settle(other, lambda: other.click("#again"), "games")
    page.select_option("#mode", "harsh")
    expect(page.locator("#pending")).to_be_visible()
    page.fill("#game-mines", "479")
    page.click("#settings button")
    expect(page.locator("#error")).to_contain_text("at most")
    expect(page.locator("#mode")).to_have_value("classic")
    page.reload()
    expect(cell(page, "field", "8,8")).to_have_class(re.compile("open"))


def test_a_lost_answer_is_fetched_and_a_held_click_opens(page):
    start(page, "ranked")
    expect(page.locator("#chord-help")).to_be_hidden()
    page.route("**/moves", lambda route: (route.fetch(), route.abort()), times=1)
    cell(page, "field", "5,5").click(delay=600)
    expect(cell(page, "field", "5,5")).to_have_class(re.compile("open"))


@pytest.mark.parametrize("size", [PHONE, {"width": 1280, "height": 720}])
def test_a_loss_is_in_sight_and_cannot_be_undone_into_a_fair_win(page, size):
    page.set_viewport_size(size)
    page.goto("/")
    page.fill("#paste", "start: 1,1\n" + "..\n" * 29 + "*.\n..")
    page.click("#play-layout")
    expect(page.locator("#field .cell")).to_have_count(62)
    cell(page, "field", "31,2").click(button="right")
    cell(page, "field", "30,1").click()
    expect(page.locator("#field .wrong")).to_have_count(1)
    page.evaluate("scrollTo(0, 0)")
    expect(page.locator("#outcome-title")).to_be_in_viewport()
    settle(page, lambda: page.click("#undo"))
    cell(page, "field", "31,2").click(button="right")
    for place in ("30,2", "31,1", "31,2"):
        settle(page, cell(page, "field", place).click)
    expect(page.locator("#outcome")).to_contain_text("no fair win")
