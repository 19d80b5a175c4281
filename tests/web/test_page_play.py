"""Play and Watch, in a real browser: no game is lost, and its ending is told truly."""

import re

import pytest
from browsing import analysed, begun, board_of, cell, count, drop, has_class, says, settle, shows, start
from playwright.sync_api import expect
from samples import NEEDS_A_GUESS, file_of
from serving import served


def new_game(page):
    settle(page, lambda: page.click("#again"), "games")


def game_path(page):
    return "/api/games/" + page.evaluate("JSON.parse(sessionStorage['msanalysis.1.play']).current")


def test_win_a_harsh_game_by_following_the_overlay(page):
    start(page, "harsh")
    settle(page, lambda: page.fill("#bias", "1"), "games")
    page.check("#overlay")
    settle(page, cell(page, "field", "5,5").click)
    while page.locator("#outcome").is_hidden():
        settle(page, page.locator("#field .safe, #field .optimal").first.click)
    says(page, "#outcome", "You won, with hints or Cheat mode")
    page.click("#review-game")
    page.click("#to-coach")
    expect(page.locator("#games input")).not_to_be_checked()


def test_lose_read_why_and_study_the_position(page):
    start(page, "harsh", "expert")
    page.check("#overlay")
    settle(page, cell(page, "field", "8,8").click)
    settle(page, page.locator("#field .odds:not(.optimal)").first.click)
    says(page, "#outcome", re.compile(r"(A needless guess|A worse guess).*chance of a mine"))
    count(page, "#field .mine", 99)
    count(page, "#field .fatal", 1)
    page.click("#study")
    says(page, "#facts", "Layouts")
    count(page, "#position .cell", 480)


def test_another_tab_never_ends_this_ones_game(page):
    start(page, preset="intermediate")
    other = page.context.new_page()
    other.goto("/#play")
    count(other, "#field .cell", 256)
    settle(page, cell(page, "field", "8,8").click)
    board = board_of(page, "field")
    shows(other, "field", board)
    for _ in range(5):
        new_game(other)
        settle(other, cell(other, "field", "8,8").click)
    page.reload()
    shows(page, "field", board)
    count(page, "#my-games option", 7)


def test_a_first_click_lands_though_another_tab_dropped_the_blank_game(page):
    start(page, preset="intermediate")
    assert page.request.delete(game_path(page)).ok
    cell(page, "field", "8,8").click()
    has_class(cell(page, "field", "8,8"), "open")
    expect(page.locator("#message")).to_be_hidden()


def test_the_previous_game_outlasts_settings_double_clicks_failures_and_a_reload(page):
    board = begun(page)
    page.select_option("#mode", "harsh")
    says(page, "#pending", "for the next game")
    page.dblclick("#again")
    says(page, "#playing", "Harsh")
    page.select_option("#mode", "ranked")
    page.select_option("#preset", "beginner")
    says(page, "#playing", "Ranked, 9x9")
    page.fill("#game-mines", "80")
    page.click("#start")
    says(page, "#error", "at most 72")
    page.reload()
    expect(page.locator("#game-mines")).to_have_value("80")
    count(page, "#field .cell", 81)
    page.route("**/api/games/*", lambda route: route.abort(), times=1)
    page.click("#previous")
    says(page, "#error", "does not answer")
    page.dblclick("#previous")
    shows(page, "field", board)


def test_previous_game_reaches_every_game_that_was_left(page):
    boards = [begun(page)]
    for place in ("1,1", "16,16"):
        new_game(page)
        settle(page, cell(page, "field", place).click)
        boards.append(board_of(page, "field"))
    for number in (1, 0, 2):
        page.click("#previous")
        shows(page, "field", boards[number])
    page.select_option("#my-games", index=3)
    shows(page, "field", boards[0])


def test_a_running_agent_does_not_play_the_game_that_is_brought_back(page):
    board = begun(page, view="watch")
    page.select_option("#mode", "harsh")
    page.select_option("#preset", "expert")
    new_game(page)
    page.fill("#speed", "30")
    settle(page, lambda: page.click("#run"), "agent")
    page.click("#previous")
    shows(page, "field", board)
    expect(page.locator("#run")).to_have_text("Run")
    page.wait_for_timeout(300)
    assert board_of(page, "field") == board


def test_a_stale_tab_catches_up_and_makes_no_move_unseen(page):
    begun(page)
    hidden = page.locator("#field .cell:not(.open)")
    places = [hidden.nth(k).get_attribute("data-cell") for k in range(3)]
    page.request.post(f"{game_path(page)}/moves", data={"action": "flag", "cell": places[0].split(",")})
    held = []
    page.route("**/moves", lambda route: held.append(route), times=1)
    for place in places[1:]:
        cell(page, "field", place).click(button="right")
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    has_class(cell(page, "field", places[0]), "flag")
    says(page, "#said", "gone on elsewhere")
    settle(page, lambda: page.click("#hint"), "hint")
    count(page, "#field .flag", 1)


def test_a_game_outlasts_the_server(open_page, tmp_path):
    with served(games=tmp_path) as address:
        page = open_page(address)
        board = begun(page)
    place = page.locator("#field .cell:not(.open)").first.get_attribute("data-cell")
    cell(page, "field", place).click(button="right")
    says(page, "#error", "does not answer")
    with served("--port", address.rpartition(":")[2], games=tmp_path):
        expect(page.locator("#message")).to_be_hidden()
        shows(page, "field", board)
        cell(page, "field", place).click(button="right")
        has_class(cell(page, "field", place), "flag")
        page.request.delete(game_path(page))
        cell(page, "field", place).click(button="right")
        says(page, "#said", "no longer has that game")
        count(page, "#field .open", 0)


def test_a_lost_answer_is_fetched_and_the_ranked_rule_is_whole(page):
    start(page, "ranked")
    says(page, "#rule", "no open neighbour shows its true count")
    expect(page.locator("#chord-help")).to_be_hidden()
    page.route("**/moves", lambda route: (route.fetch(), route.abort()), times=1)
    cell(page, "field", "5,5").click(delay=600)
    has_class(cell(page, "field", "5,5"), "open")


@pytest.mark.parametrize(
    ("last", "title"),
    [
        ("#step", "The best agent won!"),
        ("#field .cell:not(.open, .mine)", "Cleared by the best agent and you"),
    ],
)
def test_a_win_is_credited_to_those_who_played(page, last, title):
    start(page, view="watch")
    drop(page, file_of("level.txt", "mines: 1\n?1*1?\nsolution:\ns1*1s"))
    count(page, "#field .cell", 5)
    settle(page, lambda: page.click("#step"), "agent")
    page.click(last)
    expect(page.locator("#outcome-title")).to_have_text(title)
    assert "✓" not in page.inner_text("#level")


def test_a_loss_cannot_be_undone_into_a_fair_win(page):
    analysed(page, NEEDS_A_GUESS)
    page.click("#play-layout")
    count(page, "#field .cell", 6)
    expect(page.locator("#undo")).to_be_disabled()
    cell(page, "field", "2,3").click(button="right")
    cell(page, "field", "1,3").click()
    count(page, "#field .wrong", 1)
    settle(page, lambda: page.click("#undo"))
    cell(page, "field", "2,3").click(button="right")
    cell(page, "field", "2,3").click()
    says(page, "#outcome", "no fair win")
