import pytest
from reports.making import PYTEST, archived, files_under, stored
from selenium.webdriver import Keys
from selenium.webdriver.common.by import By
from support import NOISY
from ui.browsing import ORIGINAL, RESULT
from ui.filling import GROUPS

pytestmark = pytest.mark.browser

TURN = "\u202e"
MARKUP = "<img src=x onerror=\"document.title='ran'\"><script>document.title='ran'</script>"


def test_a_sample_passes_the_checks_and_its_folds_are_highlighted(playground, home):
    assert len(playground.texts(".checks .passed")) == 7
    playground.in_view(RESULT, "[fonn: 57 PASSED rows")
    assert PYTEST.splitlines()[7] in playground.texts(".row.folded.noise")
    playground.find(".row.skipped").click()
    playground.sees(".row.folded", PYTEST.splitlines()[30])
    assert files_under(home) == {}


def test_command_mode_and_level_change_the_verdict(playground):
    playground.find("[value=log]").click()
    playground.sees(".row.marker", "similar lines")
    playground.find("[value=standard]").click()
    playground.sees(".checks .stopped", "nothing to fold")
    playground.find("[value=similar]").click()
    playground.find("[value=observe]").click()
    playground.sees(".detail", "the model reads the original")
    playground.find("#command").send_keys(" | grep batch")
    playground.sees(".checks .stopped", "the command is a read")
    playground.find("#budget").send_keys("many")
    playground.sees("#problem", "budget must be a whole number")
    assert playground.texts(".headline") == []


def test_the_result_pane_holds_exactly_the_result(browser):
    decision = archived(PYTEST, command="pytest -v", budget=1_500)
    browser.open(f"#history/{decision.id}")
    browser.sees(".row.cut", "[fonn: cut")
    browser.find("#archived .unfold").click()
    assert browser.texts(".pane:last-child .row:not(.void)") == decision.proposed.splitlines()
    assert browser.texts(".pane:nth-last-child(2) .row:not(.void)") == PYTEST.splitlines()


def test_everything_works_by_keyboard(playground):
    output_id = archived(command="make all").id
    playground.tab_to("[value=go]")
    playground.press(Keys.ENTER)
    playground.sees(".row", "TestSubtractiveForms")
    playground.tab_to("[name=level]")
    playground.press(Keys.ARROW_LEFT)
    assert playground.find("[value=strict]").is_selected()
    playground.tab_to("[href='#history']")
    playground.press(Keys.ENTER)
    playground.sees("#outputs a", "make all")
    playground.tab_to("#outputs a")
    playground.press(Keys.ENTER)
    playground.sees("#entry-about", f"fonn show {output_id}")
    playground.tab_to(".unfold")
    playground.press(Keys.SPACE, "n")
    playground.sees(".row.marker.current", "identical lines")
    playground.tab_to(".pane")
    playground.press(Keys.END)
    playground.in_view(RESULT, "end of the run")


def test_output_and_commands_stay_text(browser):
    archived(f"{MARKUP}\n{NOISY}", command=f"make '{MARKUP}'", agent=MARKUP)
    browser.open("#history")
    browser.sees("#outputs a", MARKUP)
    browser.find("#search").send_keys("<img")
    browser.sees("mark", "<img")
    browser.find("#outputs a").click()
    browser.sees(".row.found", MARKUP)
    browser.find("#replay").click()
    browser.sees("#tried .row", MARKUP)
    assert browser.driver.find_elements(By.CSS_SELECTOR, "main img, main script") == []
    assert browser.driver.title == "fonn: playground"


def test_history_charts_savings_and_a_search_opens_the_folded_line(browser):
    browser.open("#history")
    browser.sees("#no-history", "fonn install")
    stored(days_ago=4, mode="observe")
    stored(days_ago=2, native_size=400)
    saved = len(PYTEST) - len(archived(PYTEST, command="pytest -v").proposed)
    browser.driver.refresh()
    browser.sees("#found", "3 outputs")
    assert browser.texts(".tiles .big")[::3] == [f"{saved - 600:,}", "4,000"]
    assert [len(browser.texts(bars)) for bars in (".bar.filtered", ".bar.negative", ".bar.observed")] == [2, 1, 1]
    browser.sees(".readout", f"{saved:,} saved")
    browser.find("#search").send_keys("weight[FR-750]")
    browser.sees("#found", "1 output")
    browser.find("#outputs a").click()
    browser.in_view(ORIGINAL, "weight[FR-750]")


def test_a_paste_and_a_file_keep_carriage_returns(playground, tmp_path):
    playground.paste("10%\r50%\r100%\n", 300)
    playground.in_view(ORIGINAL, r"10%\r50%\r100%")
    assert playground.find("#command").get_property("value") == ""
    (tmp_path / "out.txt").write_bytes(("größe\r\n" * 500).encode("utf-16"))
    playground.find("#file").send_keys(str(tmp_path / "out.txt"))
    playground.in_view(ORIGINAL, r"größe\r")


@pytest.mark.parametrize(("piece", "times"), [("tick\n", 1_000_000), ("x", 5_000_000)], ids=["lines", "one-line"])
def test_five_megabytes_stay_a_small_document(playground, piece, times):
    playground.paste(piece, times, "\nthe last line\n")
    playground.sees(".size", "5,000,015 characters")
    playground.driver.execute_script("document.querySelector('#tried .unfold').click()")
    playground.find("#tried .pane").send_keys(Keys.END)
    playground.in_view(ORIGINAL, "the last line")
    playground.in_view(RESULT, "the last line")
    assert len(playground.driver.page_source) < 100_000
    assert playground.find("#text").get_property("value") == ""


def test_dark_mode_follows_the_system(playground):
    def brightness(scheme):
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        playground.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
        colours = [playground.find(".row").value_of_css_property(name) for name in ("background-color", "color")]
        return [int(colour.split(",")[1]) for colour in colours]

    (dark_ground, dark_text), (light_ground, light_text) = brightness("dark"), brightness("light")
    assert dark_ground < 60 < 200 < dark_text and light_text < 60 < 200 < light_ground


def test_a_control_that_turns_text_around_is_obeyed_nowhere(browser):
    command, text = f"pytest -q {TURN}abc", GROUPS.replace("AttributeError: ", f"AttributeError: {TURN}")
    archived(text, command=command, budget=3_000, exit_code=1, agent=TURN, folder=f"/{TURN}")
    browser.open(f"#history?search={TURN}")
    browser.sees("#outputs a", r"\u202eabc")
    browser.find("#remove-found").click()
    browser.sees("#confirm h2", r"\u202e")
    assert TURN not in browser.texts("body")[0]
    browser.press(Keys.ESCAPE)
    browser.find("#outputs a").click()
    browser.sees(".groups button", r"AttributeError: \u202e")
    assert browser.texts("#entry-command") == [r"pytest -q \u202eabc"] and not browser.holds(TURN)
    browser.find("#replay").click()
    browser.sees("#tried .groups button", r"AttributeError: \u202e")
    assert not browser.holds(TURN)
    browser.find("#command").click()
    browser.press_with_control(Keys.END)
    browser.paste_by_keys(f"{TURN}d")
    browser.find("#tail").send_keys("3")
    browser.sees(".checks", r"pytest -q \u202eabc\u202ed 2>&1 | tail -3")
    assert not browser.holds(TURN)
