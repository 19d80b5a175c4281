"""Analyse, in a real browser: nothing is lost, and nothing misleads."""

import re

from browsing import analysed, cell, count, downloaded, has_class, paste, says
from playwright.sync_api import expect
from samples import NEEDS_A_GUESS, NO_GUESS, file_of, smudged_screenshot
from support import FINNED_TEXT, lattice

import msanalysis as ms


def test_paste_the_finned_box_ask_why_and_download_it(page):
    analysed(page, "title: <img src=x onerror=alert(1)>\n" + FINNED_TEXT, "4,4 wins 66.7%")
    expect(cell(page, "position", "4,3")).to_have_text("67%")
    expect(page.locator("#title")).to_have_text("<img src=x onerror=alert(1)>")
    says(page, "#candidate-rows tr >> nth=0", "4,4")
    cell(page, "position", "4,3").click()
    count(page, "#layouts figure", 2)
    page.locator("#why .place", has_text="5,5").hover()
    has_class(cell(page, "position", "5,5"), "lit")
    assert downloaded(page) == ms.parse(FINNED_TEXT)


def test_drawing_by_keyboard_shows_a_clash_and_then_a_proof(page):
    page.goto("/#analyse?grid=xxx.xxx")
    cell(page, "position", "1,1").focus()
    page.keyboard.press("5")
    has_class(cell(page, "position", "1,1"), "clash")
    for key in ("0", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    says(page, "#why", "1,2 is safe, by 1 clue")


def test_a_stale_answer_never_lands(page):
    def is_large(request):
        return "/analyze" in request.url and len(request.post_data) > 2000

    page.goto("/#analyse?grid=1x")
    # The large board's answer is held back, so that it is still due however slow the machine is.
    page.route("**/api/analyze", lambda route: None if is_large(route.request) else route.continue_())
    with page.expect_request(is_large):
        page.fill("#paste", ms.dumps(lattice(61)[0]))
    with page.expect_event("requestfailed", is_large):
        page.fill("#paste", FINNED_TEXT)
    says(page, "#facts", "finned-box")


def test_undo_redo_and_back_outlast_a_reload(page):
    analysed(page, FINNED_TEXT, "finned-box")
    page.click("#clear")
    page.reload()
    page.click("#undo-edit")
    count(page, "#position .open", 18)
    page.click("#redo-edit")
    count(page, "#position .open", 0)
    page.keyboard.press("Control+z")
    page.fill("#cols", "2")
    page.keyboard.press("Tab")
    count(page, "#position .cell", 10)
    page.go_back()
    count(page, "#position .cell", 25)


def test_a_mended_layout_is_downloaded_linked_and_kept_whole(page, open_page):
    analysed(page, NEEDS_A_GUESS)
    says(page, "#layout-verdict", "It needs a guess")
    page.click("#mend")
    says(page, "#layout-verdict", "It needs no guess")
    layout = downloaded(page)
    assert isinstance(layout, ms.Layout) and ms.check(layout).verdict == "no-guess"
    page.select_option("#what", "shown")
    assert downloaded(page) == layout.position()
    friend = open_page()
    friend.goto(page.url)
    assert downloaded(friend) == layout
    page.reload()
    says(page, "#layout-verdict", "It needs no guess")
    page.click("#play-layout")
    count(page, "#field .cell", 6)


def test_a_layout_is_stepped_through_with_a_flag_and_over_a_reload(page):
    analysed(page, NO_GUESS, "Safe to open")
    opened = page.locator("#position .open").count()
    page.locator("#position .safe").first.click()
    expect(page.locator("#position .open")).not_to_have_count(opened)
    place = page.locator("#position .mine").first.get_attribute("data-cell")
    cell(page, "position", place).click(button="right")
    has_class(cell(page, "position", place), "flag")
    says(page, "#layout-verdict", "It needs no guess")
    page.click("#step-hardest")
    says(page, "#step-text", "several clues")
    number = int(page.inner_text("#step-text").split()[1])
    page.reload()
    page.click("#step-back")
    says(page, "#step-text", f"Step {number - 1} of")
    page.locator("#position .open").first.press("8")
    says(page, "#notes", "leaves the layout behind")
    expect(page.locator("#layout")).to_be_hidden()


def test_a_no_guess_layout_has_no_win_chance_beside_it(page):
    asked = []
    page.on("request", lambda sent: "/analyze" in sent.url and asked.append(sent.post_data_json))
    analysed(page, NO_GUESS, "Safe to open")
    says(page, "#layout-verdict", "It needs no guess")
    expect(page.locator("#busy")).to_be_hidden()
    assert "wins" not in page.inner_text("#analysis") and not asked[-1]["best"]
    paste(page, NEEDS_A_GUESS, "wins 50")


def test_hidden_is_and_the_paste_box_never_overwrite_an_edit(page):
    analysed(page, "1??\n???")
    cell(page, "position", "2,3").press("2")
    expect(page.locator("#paste")).to_have_value("")
    page.fill("#hidden-symbol", "?")
    page.press("#paste", "Enter")
    page.wait_for_timeout(600)
    expect(cell(page, "position", "2,3")).to_have_text("2")


def test_hidden_is_reads_a_refused_file_again(page):
    analysed(page, FINNED_TEXT, "finned-box")
    page.set_input_files("#file", file_of("b.txt", "1 q q\nq q q\n"))
    expect(page.locator("#error")).to_be_visible()
    assert "--" not in page.inner_text("#error")
    page.fill("#hidden-symbol", "q")
    count(page, "#position .cell", 6)


def test_a_screenshot_keeps_its_warnings_through_corrections_and_a_reload(page, tmp_path):
    page.goto("/")
    page.set_input_files("#file", smudged_screenshot(tmp_path / "shot.png", "intermediate"))
    says(page, "#notes", "16x16")
    warnings, unsure = page.inner_text("#notes"), page.locator("#position .unsure").count()
    count(page, "#position .unsure.odds", 0)
    page.locator("#corrections button", has_text="F").first.click()
    page.reload()
    count(page, "#position .unsure", unsure - 1)
    count(page, "#position .flag", 1)
    count(page, "#corrections .correction", unsure)
    assert unsure > 1 and page.inner_text("#notes") == warnings and "--" not in warnings
    assert page.evaluate("document.getElementById('shot-image').decode().then(() => true)")


def test_trusted_flags_are_no_proof_and_are_for_one_board(page):
    analysed(page, "mines: 1\n1F\n??", "forced-guess")
    page.check("#trust")
    says(page, "#answer", "If the flags are right")
    expect(cell(page, "position", "2,1")).to_have_text("✓?")
    cell(page, "position", "1,2").click()
    says(page, "#why", "1,2 is undecided")
    page.fill("#total", "2")
    assert downloaded(page) == ms.parse("mines: 2\n1*\n??")
    says(page, "#said", "trusted flags are saved as known mines")
    paste(page, "mines: 1\nF1\n??", "forced-guess")
    expect(page.locator("#trust")).not_to_be_checked()


def test_estimates_have_their_errors(page):
    analysed(page, ms.dumps(ms.check(ms.Deal.preset("expert").layout(5)).position), "estimated by playouts")
    says(page, "#candidate-rows tr >> nth=0", "±")


def test_old_errors_and_notices_go(page):
    page.goto("/")
    for leave in (
        lambda: page.click("#clear"),
        lambda: page.keyboard.press("Escape"),
        lambda: page.click("#to-review"),
    ):
        page.fill("#paste", "")
        page.fill("#paste", "11?\n1O?")
        says(page, "#error", "line 2, column 2")
        leave()
        expect(page.locator("#message")).to_be_hidden()
    page.click("#to-analyse")
    expect(page.locator("#paste")).to_have_value("11?\n1O?")
    page.clock.install()
    page.click("#share")
    says(page, "#said", "link")
    page.clock.fast_forward(10_000)
    expect(page.locator("#message")).to_be_hidden()


def test_links(page):
    analysed(page, "mines: 2\n1??\n???\n???", "1,2")
    link = page.url
    page.click("#clear")
    page.fill("#paste", link)
    count(page, "#position .open", 1)
    page.goto(link[: link.rindex(".")])
    says(page, "#error", "cut off")
    expect(page).to_have_url(re.compile("end=1$"))


def test_the_page_works_where_nothing_can_be_stored(page):
    page.add_init_script(
        """for (const name of ["localStorage", "sessionStorage", "indexedDB"]) {
            Object.defineProperty(window, name, { get() { throw new Error("denied"); } });
        }"""
    )
    analysed(page, FINNED_TEXT, "finned-box")
    page.click("#to-play")
    count(page, "#field .cell", 81)


def test_the_api_docs(page):
    page.goto("/docs")
    says(page, "#api", "POST /api/analyze")
