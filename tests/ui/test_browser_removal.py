"""A removal takes exactly the outputs that its question named."""

import re
import sqlite3
from contextlib import closing

import pytest
from reports.making import stored
from selenium.webdriver import Keys
from support import NOISY, run_fonn, write_config
from ui.filling import SECRET, archived_ids, hooked, store_jobs

from fonn import paths
from fonn.ui.history import PAGE

pytestmark = pytest.mark.browser

CLIPPED = "return [...document.querySelectorAll('#confirm *')].filter((node) => node.scrollWidth > node.clientWidth)"


def answer(browser, question, choice):
    browser.sees("#confirm", question)
    browser.find(f"#confirm [value={choice}]").click()


def test_an_entry_is_removed_after_a_confirmation(browser):
    kept, secret = hooked(), hooked(NOISY + SECRET, f"deploy {SECRET}")
    browser.open(f"#history/{secret}")
    browser.sees(".row", SECRET)
    for refuse in (lambda: browser.press(Keys.ENTER), lambda: browser.press(Keys.ESCAPE)):
        browser.find("#remove-entry").click()
        browser.sees("#confirm", secret)
        refuse()
        browser.until(lambda: not browser.texts("#confirm"))
    assert archived_ids() == [secret, kept]
    browser.find("#remove-entry").click()
    answer(browser, secret, "remove")
    browser.sees("#notice", "Removed 1 output")
    browser.sees("#found", "1 output")
    assert archived_ids() == [kept] and not browser.holds(SECRET)


def test_a_searchs_results_are_removed_past_the_first_page_but_not_what_came_later(browser):
    kept = hooked()
    store_jobs(PAGE + 3, original=SECRET)
    browser.open("#history")
    browser.sees("#found", "The newest")
    assert browser.texts("#remove-found") == []
    browser.find("#search").send_keys(SECRET)
    browser.sees("#remove-found", "Remove")
    browser.find("#remove-found").click()
    browser.sees("#confirm", f"{PAGE + 3} outputs")
    later = hooked(NOISY + SECRET)
    answer(browser, SECRET, "remove")
    browser.sees("#notice", "1 more output arrived")
    browser.until(lambda: browser.texts("#outputs a") == ["make all"])
    assert archived_ids() == [later, kept] and browser.value("#search") == SECRET
    browser.find("#remove-found").click()
    answer(browser, "the 1 output", "remove")
    browser.sees("#notice", "Removed 1 output. The search was cleared")
    assert archived_ids() == [kept] and SECRET not in browser.place() and not browser.holds(SECRET)


@pytest.fixture
def broad_search(browser):
    """Two outputs are listed, and typing ` two` would leave the newer."""
    ids = [stored(f"key {name}", command=f"print {name}") for name in ("one", "two")]
    browser.open("#history?search=key")
    browser.sees("#found", "2 outputs")
    return ids


def test_the_question_is_about_the_search_as_typed_and_lists_its_outputs(browser, broad_search):
    browser.hold_timers()
    browser.find("#search").send_keys(" two")
    browser.find("#remove-found").click()
    browser.sees("#confirm", "Remove the")
    assert browser.texts("#confirm h2") == ["Remove the 1 output found for “key two”?"]
    assert browser.texts("#confirm li code") == ["print two"]
    answer(browser, broad_search[1], "remove")
    browser.sees("#notice", "Removed 1 output")
    assert archived_ids() == broad_search[:1]


def test_typing_on_withdraws_a_question_that_is_still_on_its_way(browser, broad_search):
    browser.hold_replies("matches")
    browser.find("#remove-found").click()
    browser.find("#search").send_keys(" two")
    browser.release_replies()
    browser.sees("#found", "1 output")
    assert browser.texts("#confirm") == []


def test_a_search_that_was_just_emptied_offers_nothing_to_remove(browser, broad_search):
    browser.hold_timers()
    browser.find("#search").send_keys(Keys.BACKSPACE * 3)
    assert browser.texts("#remove-found") == []


def test_a_slow_removal_leaves_the_view_that_was_opened_meanwhile(browser, broad_search):
    browser.open(f"#history/{broad_search[0]}")
    browser.sees("#entry-command", "print one")
    browser.hold_replies("forget")
    browser.find("#remove-entry").click()
    answer(browser, broad_search[0], "remove")
    browser.open(f"#history/{broad_search[1]}")
    browser.sees("#entry-command", "print two")
    browser.release_replies()
    browser.sees("#notice", "Removed")
    assert browser.texts("#entry-command") == ["print two"] and archived_ids() == broad_search[1:]


@pytest.mark.parametrize("spelled", [str.upper, "{},".format, "%20{}%2C".format], ids=["capitals", "comma", "encoded"])
def test_an_entry_is_removed_however_its_id_was_spelled(browser, spelled):
    kept, unwanted = stored(), stored(command="deploy")
    browser.open(f"#history/{spelled(unwanted)}")
    browser.sees("#entry-command", "deploy")
    browser.find("#remove-entry").click()
    browser.sees("#confirm", "Remove the")
    browser.find("#confirm [value=remove]").click()
    browser.sees("#notice", "Removed")
    assert archived_ids() == [kept]


@pytest.mark.parametrize("fault", ["its text", "the settings"])
def test_an_entry_that_fails_to_load_can_be_removed(browser, fault):
    kept, unwanted = stored(), stored()
    if fault == "the settings":
        write_config('level = "loose"')
    else:
        with closing(sqlite3.connect(paths.archive_file())) as archive, archive:
            archive.execute("UPDATE outputs SET original = x'0102' WHERE id = ?", [unwanted])
    browser.open(f"#history/{unwanted.upper()}")
    browser.until(lambda: browser.texts("#problem"))
    assert browser.find("#remove-entry").is_enabled()
    browser.find("#remove-entry").click()
    answer(browser, unwanted.upper(), "remove")
    browser.sees("#notice", "Removed 1 output")
    assert archived_ids() == [kept]


def test_what_went_while_the_question_was_open_is_told_apart(browser, broad_search):
    browser.find("#remove-found").click()
    browser.sees("#confirm", "2 outputs")
    run_fonn("forget", broad_search[0])
    answer(browser, "2 outputs", "remove")
    browser.sees("#notice", "Removed 1 output. 1 output had already left")


@pytest.mark.parametrize("depth", [8, 80])
def test_the_question_tells_apart_commands_that_start_alike(browser, depth):
    commands = [f"cd {'/long/path' * depth} && make {target}" for target in ("test", "lint")]
    ids = [stored(SECRET, command=command, days_ago=days) for days, command in enumerate(commands)]
    browser.open(f"#history?search={SECRET}")
    browser.sees("#remove-found", "Remove")
    browser.find("#remove-found").click()
    browser.sees("#confirm", "2 outputs")
    assert [shown[-9:] for shown in browser.texts("#confirm li code")] == ["make test", "make lint"]
    assert browser.run(CLIPPED) == []
    assert browser.find("#confirm li code").get_attribute("title") == commands[0]
    listed = browser.texts("#confirm li")
    assert len({re.search(r"\d+ \w+ \d{4}.* \d\d:\d\d:\d\d", row)[0] for row in listed}) == 2
    browser.open(f"#history/{ids[1]}")
    browser.sees("#entry-command", "make lint")
    browser.find("#remove-entry").click()
    assert browser.texts("#confirm li") == listed[1:]
