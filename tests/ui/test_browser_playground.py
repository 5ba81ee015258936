import pytest
from reports.making import PROSE, PYTEST
from selenium.webdriver import Keys
from support import NOISY, write_config
from ui.browsing import ORIGINAL
from ui.filling import SECRET, hooked

from fonn import limits

pytestmark = pytest.mark.browser

DROP = """
const data = new DataTransfer();
data.items.add(new File([arguments[1]], "out.txt"));
const options = {dataTransfer: data, bubbles: true, cancelable: true};
const events = ["dragover", "drop"].map((kind) => new DragEvent(kind, options));
return events.map((event) => document.querySelector(arguments[0]).dispatchEvent(event));
"""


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
    assert (playground.value("#command"), playground.value("#budget")) == ("go test -v ./... -count=1", "3000")
    playground.paste("hunter2\n", 400)
    playground.sees(".row", "hunter2")
    playground.find("[href='#history']").click()
    playground.sees("#no-history", "empty")
    playground.find("[href='#playground']").click()
    playground.sees(".row", "hunter2")
    assert "hunter2" not in playground.place()
    playground.reload()
    playground.sees("#no-text", "Paste")
    assert playground.value("#budget") == "3000" and not playground.holds("hunter2")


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
    playground.press_with_control("ac")
    playground.paste("tick\n", 40_000)
    playground.sees(".size", "200,000 characters")
    playground.press("n")
    playground.sees(".row.marker.current", "identical lines")
    playground.sees(".size", "200,000 characters")
    playground.press_with_control("v")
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


def test_after_any_paste_the_keys_go_to_the_folds(playground):
    playground.paste(NOISY)
    playground.sees(".size", f"{len(NOISY):,} characters")
    playground.press("n", "p", "o")
    assert playground.value("#text") == NOISY
    playground.sees(".row.marker.current", "identical lines")


def test_an_edit_keeps_carriage_returns(playground):
    playground.paste("10%\r50%\r100%\r\n", 300, "end ␍")
    playground.sees(".size", "301 lines")
    playground.find("#text").click()
    playground.press_with_control(Keys.HOME)
    playground.press("x")
    playground.sees(".row", "x10%")
    assert playground.texts(".size")[0] == "301 lines, 4,206 characters"
    playground.in_view(ORIGINAL, r"x10%\r50%\r100%\r")
    playground.sees(".row", "end ␍")


@pytest.mark.parametrize("way", ["typed over", "emptied first", "edited first", "pasted into"])
def test_nothing_of_a_sample_sticks_to_your_own_text(playground, way):
    playground.paste("mine\nand mine\n")
    playground.find("#text").click()
    playground.press_with_control("ac")
    playground.find("[value=strict]").click()
    playground.find("[value=log]").click()
    playground.sees(".row.marker", "similar lines")
    playground.find("#text").click()
    if way == "edited first":
        playground.press("x")
        assert playground.value("#command") == "python import_books.py"
    if way != "pasted into":
        playground.press_with_control("a")
    if way == "emptied first":
        playground.press(Keys.DELETE)
    if way == "typed over":
        playground.press("mine\nand mine\n")
    else:
        playground.press_with_control("v")
    playground.sees(".size", "2 lines, 14 characters")
    assert (playground.value("#command"), playground.value("#exit-code")) == ("", "")
    assert playground.find("[value=strict]").is_selected()


@pytest.mark.parametrize("button", ["[value=log]", "#own"])
def test_your_own_text_comes_back_with_its_command(playground, button):
    playground.paste("mine\r\n", 500)
    playground.find("#command").send_keys("./mine")
    playground.sees(".size", "3,000 characters")
    playground.find(button).click()
    playground.until(lambda: "mine" not in playground.value("#text"))
    playground.find("#mine button").click()
    playground.sees(".size", "3,000 characters")
    assert playground.value("#command") == "./mine" and playground.find("[value=standard]").is_selected()


def test_an_edit_does_not_put_an_entrys_command_in_the_address(browser):
    browser.open(f"#playground?entry={hooked(NOISY, f'deploy {SECRET}')}")
    browser.sees(".size", f"{len(NOISY):,} characters")
    browser.find("#text").send_keys("x")
    browser.sees(".size", f"{len(NOISY) + 1:,} characters")
    assert SECRET in browser.value("#command") and SECRET not in browser.place()
