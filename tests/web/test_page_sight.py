"""The answer is in view, at 1280x800 and on a phone; and the main jobs can be done by touch alone."""

import pytest
from browsing import (
    analysed,
    cell,
    count,
    drop,
    has_class,
    is_in_sight,
    long_press,
    reviewed,
    says,
    settle,
    start,
)
from playwright.sync_api import expect
from samples import LOST, NO_GUESS, PACK, careless_game, file_of, smudged_screenshot
from support import FINNED_TEXT

import msanalysis as ms


@pytest.fixture(params=["page", "phone"])
def screen(request):
    return request.getfixturevalue(request.param)


def places_of_controls(page):
    return page.evaluate(
        """() => [...document.querySelectorAll("main:not([hidden]) :is(button, select, input, textarea)")]
            .filter(control => !control.closest(".answer"))
            .map(control => [control.id, control.getBoundingClientRect()])
            .map(([id, { left, top }]) => [id, left, Math.round(top + scrollY)])"""
    )


def test_all_of_an_expert_screenshot_is_in_sight(screen, tmp_path):
    screen.goto("/")
    assert is_in_sight(screen.locator("#paste"))
    screen.set_input_files("#file", smudged_screenshot(tmp_path / "shot.png", "expert"))
    says(screen, "#findings:not(.faded)", "30x16")
    assert all(is_in_sight(cell(screen, "position", place)) for place in ("1,1", "1,30", "16,1", "16,30"))
    assert is_in_sight(screen.locator("#answer"))
    assert screen.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_an_explanation_opens_in_sight_and_moves_no_control(screen):
    analysed(screen, FINNED_TEXT, "wins")
    places = places_of_controls(screen)
    screen.locator("#analysis .key").scroll_into_view_if_needed()
    cell(screen, "position", "4,3").click()
    count(screen, "#layouts figure", 2)
    assert is_in_sight(screen.locator("#why-text")) and is_in_sight(cell(screen, "position", "4,3"))
    screen.fill("#paste", NO_GUESS)
    says(screen, "#layout-verdict", "It needs no guess")
    screen.click("#step-on")
    says(screen, "#step-text", "Step 1 of")
    assert is_in_sight(screen.locator("#step-text")) and places_of_controls(screen) == places


def test_a_hint_and_its_cell_are_in_sight_and_it_closes(screen):
    start(screen, "harsh", "expert")
    settle(screen, cell(screen, "field", "16,30").click)
    screen.evaluate("document.getElementById('field').scrollTo(0, 0)")
    screen.select_option("#mode", "classic")
    places = places_of_controls(screen)
    screen.click("#hint")
    says(screen, "#outcome", "Hint")
    assert is_in_sight(screen.locator("#field .target")) and is_in_sight(screen.locator("#outcome-text"))
    screen.select_option("#mode", "harsh")
    assert places_of_controls(screen) == places
    screen.click("#hint-close")
    count(screen, "#field .target", 0)
    expect(screen.locator("#outcome")).to_be_hidden()


def test_a_reviewed_move_is_in_sight_with_the_graph_and_the_verdict(screen):
    reviewed(screen, file_of("game.json", careless_game("lenient", deal=ms.Deal(40, 40, 330))))
    screen.check("[data-zooms=replayed]")
    screen.locator("#guesses button").first.click()
    for part in ("#replayed .target >> nth=0", "#chart", "#chart [data-move] >> nth=0", "#move-title"):
        assert is_in_sight(screen.locator(part)), part


def test_a_ranked_hint_names_the_cells_that_it_uses(page):
    analysed(page, "clues: ranked\nmines: 4\n13????\n24????\n??????\n??????", "true count")
    cell(page, "position", "1,3").click()
    says(page, "#why", "It counts 1 or 2. So (1,2) counts 2.")
    page.locator("#why .place", has_text="2,3").first.hover()
    has_class(cell(page, "position", "2,3"), "lit")


def test_the_main_jobs_by_touch(phone):
    analysed(phone, "mines: 4\n00000\n11111\n1?22?\n12??2\n01???", "finned-box")
    long_press(phone, cell(phone, "position", "3,2"))
    cell(phone, "position", "3,5").tap()
    says(phone, "#why", "3,5 is a mine")
    phone.tap("#why-close")

    phone.tap("#to-play")
    long_press(phone, cell(phone, "field", "1,1"))
    expect(phone.locator("#mines-left")).to_have_text("9")
    phone.reload()
    has_class(cell(phone, "field", "1,1"), "flag")
    drop(phone, file_of("pack.json", PACK))
    count(phone, "#field .cell", 6)
    for place in ("1,3", "2,3"):
        settle(phone, cell(phone, "field", place).tap)
    says(phone, "#outcome", "You won")
    assert is_in_sight(phone.locator("#outcome-title"))

    phone.tap("#to-review")
    phone.set_input_files("#review-file", LOST)
    phone.tap("#chart .guess")
    says(phone, "#move-title", "Move 2 of")
    phone.tap("#to-coach")
    phone.tap("#reports button >> nth=0")
    cell(phone, "drilled", "1,9").tap()
    says(phone, "#drill-question", "Missed")
    assert phone.evaluate("document.documentElement.scrollWidth") <= 390
