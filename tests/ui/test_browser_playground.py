import pytest
from reports.making import PROSE, PYTEST
from selenium.webdriver import ActionChains, Keys
from support import NOISY, write_config
from ui.browsing import ORIGINAL

from fonn import limits

pytestmark = pytest.mark.browser

DROP = """
const data = new DataTransfer();
data.items.add(new File([arguments[1]], "out.txt"));
const options = {dataTransfer: data, bubbles: true, cancelable: true};
const events = ["dragover", "drop"].map((kind) => new DragEvent(kind, options));
return events.map((event) => document.querySelector(arguments[0]).dispatchEvent(event));
"""


def value(browser, selector):
    return browser.find(selector).get_property("value")


def test_the_headline_compares_the_panes_and_the_detail_the_agents_cut(playground):
    playground.find("#budget").send_keys("2,500")
    playground.sees(".detail", "than the 2,500 that the agent would show")
    original, result = (int(size.split()[2].replace(",", "")) for size in playground.texts(".size"))
    assert playground.texts(".headline") == [f"{1 - result / original:.0%} shorter"]
    playground.sees(".detail", f"{original - result:,} characters fewer, and {2_500 - result:,} fewer")


def test_a_reload_keeps_the_choices_and_never_the_pasted_text(playground):
    playground.find("[value=go]").click()
    playground.sees(".row", "TestSubtractiveForms")
    for choice in ("strict", "observe", "compact"):
        playground.find(f"[value={choice}]").click()
    playground.find("#command").send_keys(" -count=1")
    playground.find("#budget").send_keys("3000")
    playground.until(lambda: "budget=3000" in playground.place())
    playground.reload()
    playground.sees(".row", "TestSubtractiveForms")
    assert [playground.find(f"[value={choice}]").is_selected() for choice in ("strict", "observe", "compact")] == [
        True
    ] * 3
    assert (value(playground, "#command"), value(playground, "#budget")) == ("go test -v ./... -count=1", "3000")
    playground.paste("hunter2\n", 400)
    playground.sees(".row", "hunter2")
    playground.find("[href='#history']").click()
    playground.sees("#no-history", "empty")
    playground.find("[href='#playground']").click()
    playground.sees(".row", "hunter2")
    assert "hunter2" not in playground.place()
    playground.reload()
    playground.sees("#no-text", "Paste")
    assert value(playground, "#budget") == "3000" and not playground.holds("hunter2")


def test_a_sample_brings_the_choice_that_it_is_there_to_show(playground):
    playground.find("[value=log]").click()
    playground.sees(".row.marker", "similar lines")
    playground.find("[value=search]").click()
    playground.sees(".legend", "compacted")
    playground.find("[value=grep]").click()
    playground.sees(".headline", "Left alone")
    assert playground.find("[value=standard]").is_selected() and playground.find("[value=exact]").is_selected()


def test_the_error_for_a_file_that_is_too_large_stays(playground, tmp_path):
    with open(tmp_path / "huge.txt", "wb") as file:
        file.truncate(limits.MAX_INPUT + 1)
    playground.find("#file").send_keys(str(tmp_path / "huge.txt"))
    playground.sees("#problem", "huge.txt is over the limit")
    playground.find("[value=observe]").click()
    playground.sees(".headline", "Would be")
    assert playground.is_in_sight("#problem")
    playground.find("#problem button").click()
    assert playground.texts("#problem") == []


def test_after_a_large_paste_n_goes_to_a_fold_and_another_paste_replaces_it(playground):
    playground.find("#text").click()
    ActionChains(playground.driver).key_down(Keys.CONTROL).send_keys("ac").key_up(Keys.CONTROL).perform()
    playground.paste("tick\n", 40_000)
    playground.sees(".size", "200,000 characters")
    playground.press("n")
    playground.sees(".row.marker.current", "identical lines")
    playground.sees(".size", "200,000 characters")
    ActionChains(playground.driver).key_down(Keys.CONTROL).send_keys("v").key_up(Keys.CONTROL).perform()
    playground.sees(".size", f"{len(PYTEST):,} characters")


@pytest.mark.parametrize(("place", "target"), [("#playground", ".checks"), ("#history", "header")])
def test_a_file_may_be_dropped_anywhere(browser, place, target):
    browser.open(place)
    browser.sees(".headline, #no-history", "t")
    browser_would_act = browser.driver.execute_script(DROP, target, NOISY)
    assert browser_would_act == [False, False]
    browser.in_view(ORIGINAL, "waiting for the database")


def test_one_fold_opens_and_closes_by_keyboard(playground):
    closed = playground.texts(".row.skipped")
    playground.tab_to(".row.skipped")
    playground.press(Keys.ENTER)
    assert playground.texts(".row.skipped") == closed[1:]
    assert playground.driver.switch_to.active_element.get_attribute("aria-label") == "Original"
    playground.press("o")
    assert playground.texts(".row.skipped") == closed
    playground.press("n", Keys.ENTER)
    assert playground.texts(".row.skipped") == [closed[0], *closed[2:]]


def test_a_rule_that_did_not_apply_is_noted(playground):
    write_config('[[rules]]\ncommand = "report"\nfold = "never printed"')
    playground.paste(PROSE)
    playground.find("#command").send_keys("./report")
    playground.sees(".note", "its fold pattern matches no line")
