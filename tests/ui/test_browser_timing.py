"""What happens between two moments. The tests hold timers and replies, and choose when each comes."""

import signal

import pytest
from reports.making import PYTEST, archived
from selenium.webdriver import ActionChains
from ui.filling import store_jobs

pytestmark = pytest.mark.browser

SCROLL_A_PANE = "document.querySelector('section:not([hidden]) .pane').scrollTop = 100"
SCROLL_AND_WAIT = """
const [pane, [top, done]] = [document.querySelector("#archived .pane"), arguments];
pane.addEventListener("scroll", () => setTimeout(done), {once: true});
pane.scrollTop = top;
"""
TYPE = "document.querySelector('{}').dispatchEvent(new Event('input', {{bubbles: true}}))"


@pytest.mark.parametrize(
    ("place", "action", "link", "title"),
    [
        ("#history", "dispatchEvent(new Event('scroll'))", "#playground", "playground"),
        ("#history", TYPE.format("#search"), "#playground", "playground"),
        ("#history/{}", SCROLL_A_PANE, "#playground", "playground"),
        ("#playground", SCROLL_A_PANE, "#history", "history"),
        ("#playground", TYPE.format("#command"), "#history", "history"),
    ],
    ids=["scroll the list", "search", "scroll an entry", "scroll a trial", "type a command"],
)
def test_a_timer_that_fires_just_after_a_click_does_not_undo_it(browser, place, action, link, title):
    browser.open(place.format(archived(PYTEST, command="pytest -v").id))
    browser.sees("#outputs a, .row", "pytest")
    browser.hold_timers()
    browser.run(action)
    browser.until(lambda: browser.run("return heldTimers.size"))
    browser.run("arguments[0].click(); runTimers()", browser.find(f"nav [href='{link}']"))
    assert browser.place().startswith(title)
    browser.until(lambda: browser.driver.title == f"fonn: {title}")


def test_a_list_that_arrives_in_the_middle_of_a_click_does_not_take_its_row_away(browser):
    store_jobs(3)
    browser.open("#history")
    browser.sees("#found", "3 outputs")
    browser.hold_replies("outputs?")
    browser.find("#search").send_keys("job\n")
    ActionChains(browser.driver).click_and_hold(browser.find("#outputs a")).perform()
    browser.release_replies()
    ActionChains(browser.driver).release().perform()
    browser.sees("#entry-command", "job 1")


def test_a_result_that_arrives_in_the_middle_of_a_click_waits_for_it(playground):
    playground.hold_replies("try")
    playground.find("[value=observe]").click()
    pressed = playground.find(".row.skipped")
    ActionChains(playground.driver).click_and_hold(pressed).perform()
    playground.release_replies()
    assert playground.run("return arguments[0].isConnected", pressed)
    ActionChains(playground.driver).release().perform()
    playground.sees(".headline", "Would be")
    playground.sees(".row.folded", PYTEST.splitlines()[30])


@pytest.mark.posix
def test_a_suspended_server_is_named_and_the_page_goes_on_when_it_does(playground):
    store_jobs(1)
    playground.hold_timers()
    playground.server.send_signal(signal.SIGSTOP)
    try:
        playground.find("[href='#history']").click()
        playground.sees("#history p", "Reading the archive")
        playground.run("runTimers()")
        playground.sees("#stalled", "suspended")
    finally:
        playground.server.send_signal(signal.SIGCONT)
    playground.sees("#outputs a", "job 1")
    playground.until(lambda: not playground.texts("#stalled, #history .waiting"))


def test_a_scroll_in_the_middle_of_a_click_does_not_take_its_fold_away(browser):
    rows = [f"{'z' * (number % 60)} {'y' * (number // 60)}.\n" for number in range(700)]
    text = "".join([*rows[:64], "tick\n" * 3_000, *rows[64:]])
    browser.open(f"#history/{archived(text, command='./clock').id}")
    browser.sees(".size", "3,700 lines")
    # Other rows are drawn from 1,200 pixels on.
    browser.driver.execute_async_script(SCROLL_AND_WAIT, 1_199)
    pressed = browser.find("#archived .row.skipped")
    ActionChains(browser.driver).click_and_hold(pressed).perform()
    browser.driver.execute_async_script(SCROLL_AND_WAIT, 1_201)
    ActionChains(browser.driver).release().perform()
    assert browser.texts(".row.skipped") == []
