"""The main jobs in Firefox. Playwright drives only its own build of that, so this uses Selenium."""

import pytest
from samples import LOST, NEEDS_A_GUESS, PACK, smudged_screenshot
from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.support.ui import Select, WebDriverWait


class Tab:
    def __init__(self, driver):
        self.driver = driver
        self._wait = WebDriverWait(driver, 90, 0.05, [WebDriverException])

    def find(self, selector):
        return self._wait.until(lambda driver: driver.find_element("css selector", selector), selector)

    def click(self, selector):
        # An element's own click refuses a cell, which is an SVG group.
        webdriver.ActionChains(self.driver, duration=0).click(
            self.find(f"{selector}:not(:disabled)")
        ).perform()

    def says(self, selector, words):
        self._wait.until(lambda driver: words in driver.find_element("css selector", selector).text, words)


@pytest.fixture(scope="module")
def tab(program):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    for argument in ("--headless", "--width=1280", "--height=880"):
        options.add_argument(argument)
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        yield Tab(driver)


def test_the_main_jobs(tab, address, tmp_path):
    tab.driver.get(address)
    analyse(tab, tmp_path)
    play(tab, tmp_path)
    review(tab)


def analyse(tab, folder):
    tab.says("#facts", "4,4 wins 66.7%")
    tab.click('#position [data-cell="4,3"]')
    tab.says("#why", "4,3 is undecided")
    webdriver.ActionChains(tab.driver).send_keys(webdriver.Keys.ARROW_DOWN, "F").perform()
    tab.find('#position .flag[data-cell="5,3"]')
    tab.find("#paste").send_keys(NEEDS_A_GUESS)
    tab.click("#mend")
    tab.says("#layout-verdict", "It needs no guess")
    tab.find("#file").send_keys(str(smudged_screenshot(folder / "shot.png", "intermediate")))
    tab.says("#notes", "16x16")
    tab.driver.refresh()
    tab.click('#corrections button[value="F"]')
    tab.find("#position .flag")
    tab.click("#undo-edit")
    tab.click("#undo-edit")
    tab.says("#layout-verdict", "It needs no guess")


def play(tab, folder):
    tab.click("#to-play")
    tab.says("#playing", "Classic")
    Select(tab.find("#preset")).select_by_value("intermediate")
    tab.click('#field [data-cell="16,16"]')
    tab.find('#field .open[data-cell="16,16"]')
    webdriver.ActionChains(tab.driver).context_click(tab.find("#field .cell:not(.open)")).perform()
    tab.says("#mines-left", "39")
    tab.click("#hint")
    tab.find("#field .target")
    (folder / "pack.json").write_text(PACK)
    tab.find("#pack-file").send_keys(str(folder / "pack.json"))
    tab.says("#rule", "hexagons")
    for place in ("1,3", "2,3"):
        tab.click(f'#field [data-cell="{place}"]')
    tab.says("#outcome", "You won")
    tab.driver.refresh()
    tab.says("#outcome", "You won")
    tab.click("#previous")
    tab.says("#mines-left", "39")


def review(tab):
    tab.click("#to-review")
    tab.find("#review-file").send_keys(str(LOST))
    tab.says("#review-summary", "Lost at move 27")
    tab.driver.refresh()
    tab.click("#chart .guess")
    tab.says("#move-title", "Move 2 of 27")
    tab.click("#to-coach")
    tab.click("#reports button")
    tab.click('#drilled [data-cell="6,9"]')
    tab.says("#drill-question", "Right")
