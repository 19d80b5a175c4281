"""Variants, levels and packs, in a real browser."""

import json

import pytest
from browsing import analysed, cell, count, downloaded, downloaded_text, drop, has_class, says, settle, start
from playwright.sync_api import expect
from samples import NO_GUESS, PACK, file_of

import msanalysis as ms


def corners_of(page, grid, place):
    return len(cell(page, grid, place).locator(".tile").get_attribute("points").split())


@pytest.mark.parametrize(
    ("text", "corners", "rule"),
    [
        ("variant: hex\nmines: 2\n1??\n??~\n???", 6, "hexagons"),
        ("variant: triangle liar\nmines: 2\n1??\n??~\n???", 3, "Every number lies"),
        ("variant: wall\nmines: 4\n? ? ?\n? 1+3 ~\n? ? ?", 4, "length of each run"),
    ],
)
def test_a_variant_is_drawn_analysed_linked_and_downloaded(page, open_page, text, corners, rule):
    board = ms.parse(text)
    analysed(page, text, rule)
    friend = open_page()
    friend.goto(page.url)
    chance = ms.analyze(board).mine_probability[2, 0]
    expect(cell(friend, "position", "3,1")).to_have_text(f"{chance:.0%}")
    has_class(cell(friend, "position", "2,3"), "hole")
    assert corners_of(friend, "position", "1,1") == corners and downloaded(friend) == board


def test_a_variant_is_picked_and_painted_in_analyse(page):
    analysed(page, "mines: 4\n???\n???\n???")
    page.select_option("#variant-clues", "wall")
    page.fill("#long-clue", "1+3")
    cell(page, "position", "2,2").click()
    page.click("#brushes >> text=Hole")
    cell(page, "position", "3,3").click()
    says(page, "#facts", "Layouts12")
    page.select_option("#variant-grid", "hex")
    says(page, "#answer", "wall does not go with hex")
    page.select_option("#variant-clues", "classic")
    says(page, "#answer", "a clue of several characters")


def test_a_layout_gets_the_clues_of_the_variant_that_is_picked(page):
    analysed(page, NO_GUESS)
    page.select_option("#variant-grid", "hex")
    says(page, "#variant-rule", "hexagons")
    layout = downloaded(page)
    assert (str(layout.variant), layout.cells) == ("hex", ms.parse(NO_GUESS).cells)


def test_any_variant_is_played(page):
    start(page)
    settle(page, lambda: page.select_option("#game-variant-grid", "triangle"), "games")
    says(page, "#rule", "Cells are triangles")
    settle(page, cell(page, "field", "5,5").click)
    has_class(cell(page, "field", "5,5"), "open")
    assert corners_of(page, "field", "5,5") == 3
    page.select_option("#game-variant-grid", "square")
    page.click("#game-variant-placements")
    page.check("#game-variant-triplet")
    page.keyboard.press("Escape")
    page.click("#start")
    says(page, "#playing", "Triplet, 6x6, 12 mines")
    settle(page, cell(page, "field", "1,1").click)
    has_class(cell(page, "field", "1,1"), "open")


def test_a_game_is_dealt_on_a_shape(page):
    analysed(page, "variant: hex\nmines: 3\n~????\n?????\n??~??\n?????")
    page.click("#deal-shape")
    count(page, "#field .hole", 2)
    cell(page, "field", "3,3").click(force=True)
    settle(page, cell(page, "field", "1,5").click)
    has_class(cell(page, "field", "1,5"), "open")
    expect(page.locator("#message")).to_be_hidden()


def test_a_pack_is_played_and_its_progress_kept(page):
    start(page)
    drop(page, file_of("pack.json", PACK), file_of("position.txt", "1?\n??"))
    says(page, "#level :checked", "1 of 2: Two small ones")
    says(page, "#said", "position.txt: this is a position")
    settle(page, cell(page, "field", "1,3").click)
    page.click("#next-level")
    says(page, "#playing", "Two small ones level 2, 3x1, no mine total")
    expect(page.locator("#mines-left")).to_have_text("?")
    page.reload()
    page.click("#previous-level")
    has_class(cell(page, "field", "1,3"), "open")
    cell(page, "field", "2,3").click()
    says(page, "#outcome", "You won")
    has_class(cell(page, "field", "2,3"), "blank")
    says(page, "#level :checked", "✓")
    page.click("#restart-level")
    says(page, "#playing", "its mines have been shown")
    settle(page, lambda: page.click("#again"), "games")
    page.select_option("#packs", label="Go on with Two small ones")
    says(page, "#playing", "level 2")
    drop(page, file_of("longer.json", json.dumps(2 * json.loads(PACK)["levels"])))
    says(page, "#level", "1 of 4 ✓")
    page.select_option("#packs", label="wall")
    says(page, "#rule", "length of each run")


def test_cheat_mode_shows_on_a_level_at_once_or_says_why_not(page):
    start(page)
    page.check("#overlay")
    drop(page, file_of("pack.json", PACK))
    says(page, "#rule", "hexagons")
    assert page.locator("#field .safe, #field .odds").count()
    page.route("**/api/games/*", lambda route: route.fulfill(json=route.fetch().json() | {"overlay": None}))
    page.reload()
    says(page, "#outcome", "too hard to count")


def test_a_level_is_stepped_through_mended_and_played_from_analyse(page):
    analysed(page, "author: me\nmines: 1\n1?\n??\nsolution:\n1*\n11")
    says(page, "#layout-verdict", "It needs a guess")
    page.click("#mend")
    says(page, "#layout-verdict", "It needs no guess")
    page.reload()
    assert ms.check(downloaded(page)).verdict == "no-guess"
    assert "author: me" in downloaded_text(page)
    page.click("#play-layout")
    count(page, "#field .cell", 4)
