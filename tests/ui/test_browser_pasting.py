"""A paste loses nothing of the user's, and takes nothing over from a sample."""

import pytest
from selenium.webdriver import Keys
from support import NOISY
from ui.browsing import ORIGINAL

pytestmark = pytest.mark.browser

FIRST, SECOND = "first\n" * 300, "second\n" * 300


@pytest.mark.parametrize("way", ["outside a field", "over all of it", "into it", "a file", "a sample"])
def test_every_text_that_was_replaced_comes_back(playground, tmp_path, way):
    playground.paste_by_keys(FIRST)
    playground.find("#command").send_keys("./first")
    playground.find("#text" if way.endswith(" it") else "#version").click()
    if way == "over all of it":
        playground.press_with_control("a")
    if way == "a file":
        (tmp_path / "out.txt").write_text(SECOND)
        playground.find("#file").send_keys(str(tmp_path / "out.txt"))
    elif way == "a sample":
        playground.find("[value=go]").click()
        playground.sees(".row", "TestSubtractiveForms")
        playground.paste_by_keys(SECOND)
    else:
        playground.paste_by_keys(SECOND)
    playground.sees(".row", "second")
    second = playground.value("#text")
    playground.paste_by_keys(NOISY)
    assert len(playground.texts("#mine button")) == 2
    for text in (FIRST, second, NOISY):
        playground.find("#mine button").click()
        assert playground.value("#text") == text
        assert text != FIRST or playground.value("#command") == "./first"


def test_an_edited_sample_comes_back_too(playground):
    playground.find("#text").send_keys("my line")
    playground.find("[value=go]").click()
    playground.sees(".row", "TestSubtractiveForms")
    playground.find("#mine button").click()
    assert playground.value("#text").endswith("my line")


@pytest.mark.parametrize("pasted", ["word", "two\r\nlines"])
def test_a_small_paste_is_an_edit_like_any_other(playground, pasted):
    playground.paste(FIRST)
    playground.find("#text").click()
    playground.press_with_control(Keys.HOME)
    playground.paste_by_keys(pasted)
    playground.press_with_control("z")
    assert playground.value("#text") == FIRST
    playground.paste_by_keys(pasted)
    playground.press("nop")
    assert playground.value("#text") == f"{pasted}nop{FIRST}".replace("\r", "␍")
    playground.sees(".size", f"{len(pasted) + 3 + len(FIRST):,} characters")
    assert playground.texts("#mine button") == []


@pytest.mark.parametrize("is_reloaded", [False, True])
def test_a_samples_edited_fields_go_with_it(playground, is_reloaded):
    playground.find("[value=groups]").click()
    playground.sees(".groups button", "group 1")
    for field in ("#command", "#exit-code", "#budget"):
        playground.find(field).send_keys("0")
    if is_reloaded:
        playground.until(lambda: "budget=30000" in playground.place())
        playground.reload()
        playground.sees(".headline", "shorter")
    playground.paste(FIRST)
    assert [playground.value(field) for field in ("#command", "#exit-code", "#budget")] == ["", "", ""]


def test_a_command_that_was_typed_afresh_stays_for_the_paste(playground):
    playground.find("#command").click()
    playground.press_with_control("a")
    playground.press("./mine")
    playground.paste(FIRST)
    assert playground.value("#command") == "./mine"


@pytest.mark.parametrize("pasted", ["10%\r50%\r100%\r", "x" * 20_000], ids=["carriage returns", "one long line"])
def test_an_output_without_newlines_takes_a_samples_place(playground, pasted):
    playground.find("#text").click()
    playground.paste_by_keys(pasted)
    assert playground.value("#text") == pasted.replace("\r", "␍") and playground.value("#command") == ""
    playground.in_view(ORIGINAL, pasted[:3])
