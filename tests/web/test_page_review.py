"""Review, the coach and drills, in a real browser."""

import re

import pytest
from browsing import begun, board_of, cell, count, drop, has_class, reviewed, says, shows
from playwright.sync_api import expect
from samples import LOST, careless_game, file_of
from support import FINNED_TEXT

import msanalysis as ms

LOST_FILE = file_of("<b>x<.rawvf", LOST.read_text("utf-8"))


def test_a_review_is_walked_through_and_outlasts_a_reload(page):
    reviewed(page, LOST_FILE, "Move 27 of 27")
    says(page, "#review-summary", "Lost at move 27 on a needless")
    says(page, "#review-games", "<b>x<.rawvf")
    says(page, "#review-facts", re.compile("3BV/s.*IOE 0.85.*19 clicks.*ZiNi 20"))
    has_class(cell(page, "replayed", "1,9"), "fatal")
    page.keyboard.press("ArrowRight")
    says(page, "#move-title", "The end")
    has_class(cell(page, "replayed", "1,9"), "fatal")
    for button, move in (("previous-mistake", 27), ("previous-guess", 2), ("move-on", 3), ("next-guess", 27)):
        page.click(f"#{button}")
        says(page, "#move-title", f"Move {move} of")
    page.locator("#guesses button").first.click()
    says(page, "#move-text", re.compile(r"win chance before it was [\d.]+% ± "))
    page.route("**/api/review", lambda route: route.abort())
    page.reload()
    says(page, "#move-title", "Move 2 of 27")
    count(page, "#chart .error", 1)
    page.click("#move-study")
    count(page, "#position .cell", 81)


def test_pars_clicks(page):
    reviewed(page, LOST_FILE)
    page.click("#par")
    says(page, "#move-text", "Par is 19 clicks")
    expect(page.locator("#replayed .lettered", has_text=re.compile("^1$"))).to_have_count(1)
    page.click("#move-on")
    says(page, "#move-title", "click 1 of 19")
    count(page, "#replayed .open", 0)
    page.keyboard.press("End")
    says(page, "#move-title", "click 19 of 19")
    page.click("#par")
    says(page, "#move-title", "Move 27")


def test_trying_again_twice_loses_neither_the_review_nor_the_game_in_play(page):
    board = begun(page)
    reviewed(page, LOST_FILE)
    for _ in range(2):
        page.click("#to-review")
        with page.expect_response("**/api/practice"):
            page.click("#try-again")
        says(page, "#playing", "16 mines")
    cell(page, "field", "1,9").click()
    says(page, "#outcome", "A needless guess")
    page.click("#review-game")
    says(page, "#review-games :checked", "Classic, 9x9")
    page.select_option("#review-games", index=0)
    says(page, "#review-facts", "IOE")
    page.click("#to-play")
    page.click("#previous")
    shows(page, "field", board)


@pytest.mark.parametrize("rules", ["ranked", "lenient"])
def test_a_game_with_no_win_chances_draws_none(page, rules):
    reviewed(page, file_of("game.json", careless_game(rules)))
    says(page, "#chart", "this game has no win chances")
    count(page, "#chart .chance", 0)
    assert page.locator("#chart .risk").count() == page.locator("#guesses li").count() > 0


def test_each_marker_picks_its_own_move_however_close_they_are(page):
    page.goto("/#review")
    says(page, "#verdict", "Drop replays")
    page.route("**/api/review", lambda route: route.fulfill(json=crowded(route.fetch().json())))
    drop(page, LOST_FILE)
    says(page, "#move-title", "of 300")
    for marker in page.locator("#chart [data-move]").all():
        marker.click()
        says(page, "#move-title", f"Move {int(marker.get_attribute('data-move')) + 1} of")
    count(page, "#chart [data-move]", 6)


def crowded(review):
    """The review, stretched to 300 moves of which the last six are guesses."""
    safe, guess = review["moves"][2], review["moves"][-1]
    return review | {"moves": [safe] * 294 + [guess] * 6}


@pytest.mark.parametrize(
    ("text", "words"), [(FINNED_TEXT, "is a board with no moves"), ("Dear all", "cannot be read")]
)
def test_a_file_that_is_no_replay_leaves_the_review_in_place(page, text, words):
    reviewed(page, LOST_FILE)
    drop(page, file_of("notes.txt", text))
    says(page, "#error", re.compile(f"Review takes a played game.*{words}"))
    says(page, "#error", "notes.txt")
    says(page, "#move-title", "Move 27")
    expect(page).to_have_url(re.compile("#review$"))


def test_many_replays_give_the_coachs_report_which_leads_to_drills(page):
    page.goto("/")
    says(page, "#facts", "finned-box")
    drop(
        page,
        LOST_FILE,
        file_of("notes.txt", "Dear all"),
        file_of("game.json", careless_game(deal=ms.Deal(9, 9, 16))),
    )
    count(page, "#games li", 3)
    page.reload()
    says(page, "#reports", "9x9/16: 2 games")
    says(page, "#coach-progress", "1 file could not be reviewed")
    page.locator("#games input").last.uncheck()
    says(page, "#reports", "9x9/16: 1 game,")
    page.locator("#reports button", has_text="from these games").click()
    says(page, "#drill-origin", "Before move 27 of <b>x<.rawvf")
    board = board_of(page, "drilled")
    page.reload()
    shows(page, "drilled", board)
    cell(page, "drilled", "6,9").click()
    says(page, "#drill-question", "Right, in")
    says(page, "#drill-text", "In the game, you took a needless")
    page.click("#next-drill")
    says(page, "#drill-text", "No more")
    says(page, "#drill-score", "1 of 1 right")


def test_a_new_tab_has_the_reviews_of_every_tab_until_the_list_is_emptied(page):
    other = page.context.new_page()
    other.goto("/#review")
    says(other, "#verdict", "Drop replays")
    reviewed(page, LOST_FILE)
    drop(other, file_of("game.json", careless_game("ranked")))
    says(other, "#move-title", "Move")
    for games in (2, 0):
        new = page.context.new_page()
        new.goto("/#coach")
        says(new, "#coach-report", "game" if games else "Drop many")
        count(new, "#games li", games)
        if games:
            new.on("dialog", lambda dialog: dialog.accept())
            new.click("#forget-games")


def test_each_game_in_a_file_is_reviewed(page):
    reviewed(page, file_of("two.rawvf", 2 * LOST.read_text("utf-8")))
    page.select_option("#review-games", label="two.rawvf, game 2")
    says(page, "#move-title", "Move 27")
    count(page, "#review-games option", 2)


def test_a_made_drill_is_marked_and_proved(page):
    page.goto("/#drill")
    page.select_option("#drill-name", "1-2-1")
    says(page, "#drill-question", "Which cell is safe?")
    page.click("#show-proof")
    says(page, "#drill-question", "Skipped (1-2-1)")
    count(page, "#drilled .target", 1)
    says(page, "#drill-score", "0 of 1 right")
