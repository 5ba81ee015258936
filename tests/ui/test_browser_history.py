"""History in a real browser. Entries come from the real hook, unless a test needs dozens or exact times."""

import time
from datetime import UTC, datetime
from itertools import pairwise

import pytest
from reports.making import GROUPED, PROSE, PYTEST, hook, json_report, stored
from support import NOISY, run_fonn, write_config
from ui.browsing import ORIGINAL, RESULT
from ui.filling import SECRET, hooked, store_jobs

from fonn import paths
from fonn.ui.history import PAGE

pytestmark = pytest.mark.browser


@pytest.mark.parametrize("way_back", ["link", "browser"])
def test_what_was_forgotten_is_gone_on_the_way_back(browser, way_back):
    hooked()
    secret = hooked(NOISY + SECRET, f"deploy {SECRET}")
    browser.open("#history")
    browser.sees("#outputs a", SECRET)
    browser.find("#outputs a").click()
    browser.sees(".row", SECRET)
    run_fonn("forget", secret)
    if way_back == "link":
        browser.find("#back").click()
    else:
        browser.driver.back()
    browser.until(lambda: browser.driver.title == "fonn: history")
    assert not browser.holds(SECRET)
    browser.sees("#found", "1 output")
    assert not browser.holds(SECRET)


@pytest.mark.parametrize("place", ["#history", "#history/{}", "#playground?entry={}"])
def test_an_open_view_lets_go_of_a_forgotten_output(browser, place):
    secret = hooked(NOISY + SECRET, f"deploy {SECRET}")
    browser.open(place.format(secret))
    browser.sees("#outputs a, .row", SECRET)
    assert SECRET not in browser.place()
    run_fonn("forget", secret)
    browser.sees("#no-history, #problem", "empty" if place == "#history" else "was removed")
    assert not browser.holds(SECRET)


def test_tiles_list_and_counts_follow_the_hooks(browser):
    browser.open("#history")
    browser.sees("#no-history", "fonn install")
    hook(PROSE, "cat notes")
    browser.sees("#tiles", f"Left alone{len(PROSE):,}")
    assert browser.texts("#not-running") == []
    browser.find("#left-alone summary").click()
    assert browser.texts("#by-program td") == ["cat", "1", f"{len(PROSE):,}"]
    browser.sees("#by-reason", "a read")
    hooked(command="make first")
    browser.sees("#outputs a", "make first")
    browser.tab_to("#outputs a")
    hooked(command="make second")
    browser.sees("#tiles", "across 2 outputs")
    browser.sees("#outputs a", "make second")
    assert browser.driver.switch_to.active_element.text == "make first"


def test_paging_while_an_agent_works_and_a_reload_keep_the_place(browser):
    jobs = store_jobs(3 * PAGE)
    browser.open("#history?search=job")
    browser.sees("#found", f"newest {PAGE}")
    hooked(command="job 0")
    browser.find("#more").click()
    browser.sees("#outputs a", f"job {2 * PAGE - 1}")
    listed = browser.texts("#outputs a")
    assert listed == ["job 0", *jobs][: len(listed)]
    row = "#outputs tbody tr:nth-child(20)"
    browser.driver.execute_script("arguments[0].scrollIntoView()", browser.find(row))
    created = float(browser.find(row).get_attribute("data-created"))
    browser.until(lambda: browser.place().endswith(f"at={created}"))
    hooked(command="job new")
    browser.reload()
    browser.sees("#outputs a", "job new")
    assert browser.texts("#outputs a") == ["job new", *listed]
    assert browser.find("#search").get_property("value") == "job"
    assert abs(browser.boxes("#outputs tbody tr:nth-child(21)")[0]["top"]) < 2


def test_a_failure_to_page_is_in_sight_until_it_is_mended(browser):
    store_jobs(PAGE + 1)
    browser.open("#history")
    browser.sees("#found", "The newest")
    with open(paths.archive_file(), "r+b") as archive:
        header = archive.read(16)
        archive.seek(0)
        archive.write(b"x" * 16)
        archive.flush()
        browser.find("#more").click()
        browser.sees("#problem", "archive")
        assert browser.driver.execute_script("return scrollY") > 100 and browser.is_in_sight("#problem")
        archive.seek(0)
        archive.write(header)
    browser.sees("#found", f"{PAGE + 1} outputs")
    browser.until(lambda: not browser.texts("#problem"))


@pytest.mark.parametrize("column", [600, 9_000])
def test_a_match_far_along_a_line_is_in_sight_despite_stray_spaces(browser, column):
    hooked(f"{'x' * column} Key\x1b[1mError {'y' * 500}\n{NOISY}")
    browser.narrow()
    browser.open("#history")
    browser.sees("#found", "1 output")
    browser.find("#search").send_keys("  keyerror ")
    browser.sees("#outputs mark", "KeyError")
    browser.driver.execute_script("scrollTo(0, 9999)")
    assert browser.is_in_sight("#outputs mark")
    browser.find("#outputs a").click()
    browser.sees(".pane mark", "KeyError")
    assert browser.is_in_sight(".pane mark")
    for pane, mark in zip(browser.boxes(".pane"), browser.boxes(".pane mark.chosen"), strict=True):
        assert pane["left"] < mark["left"] < mark["right"] < pane["right"]


def test_an_entry_tells_its_time_folder_and_cuts(browser, tmp_path):
    words = ["".join(chr(97 + number // 26**place % 26) for place in range(3)) for number in range(3_000)]
    output_id = hooked("".join(f"{word} went to {word[::-1]}\n" for word in words), "./walk", tmp_path / "shop")
    partial = stored(whole=False, days_ago=1)
    browser.open("#history")
    browser.sees("#found", "2 outputs")
    assert browser.texts(".badge") == ["cut to fit", "cut by the agent"]
    browser.open(f"#history/{output_id}")
    browser.sees("#entry-about", str(tmp_path / "shop"))
    browser.sees(
        "#entry-about", time.strftime("%Y, %H:%M", time.localtime(json_report("list")[0]["created"])).split()[1]
    )
    browser.sees("#entry-cut", "fonn cut it to fit")
    browser.sees(".detail", "more than the 2,250 that the agent would show")
    browser.open(f"#history/{partial}")
    browser.sees("#entry-cut", "only a part")


def test_an_entrys_place_and_the_search_survive_a_reload(browser):
    hooked(PYTEST, "pytest -v")
    browser.open("#history?search=passed")
    browser.sees("#outputs mark", "PASSED")
    browser.find("#outputs a").click()
    browser.sees(".row.found", "PASSED")
    browser.find("#archived .unfold").click()
    browser.driver.execute_script("document.querySelector('#archived .pane').scrollTop = 20 * 149")
    browser.until(lambda: browser.place().endswith("top=150"))
    browser.reload()
    browser.in_view(ORIGINAL, PYTEST.splitlines()[149])
    browser.find("#back").click()
    browser.sees("#outputs mark", "PASSED")


def test_a_compacted_read_lines_up_with_its_original(browser):
    write_config('reads = "compact"')
    hits = [f"src/shop/{name}/views.py:{line}:    price = {line}" for name in ("cart", "tax") for line in range(1, 60)]
    output_id = hooked("\n".join(hits) + "\n", "grep -rn price src")
    explained = json_report("explain", output_id)
    browser.open(f"#history/{output_id}")
    browser.in_view(RESULT, "src/shop/cart/views.py")
    assert browser.texts(".pane:nth-last-child(2) .row:not(.void)") == hits
    assert browser.texts(".pane:last-child .row:not(.void)") == explained["proposed"].splitlines()
    assert len({box["top"] for box in browser.boxes(".row[data-line='61']")}) == 1
    assert browser.texts(".size")[1].startswith(f"{len(explained['proposed'].splitlines())} lines")
    browser.find("#replay").click()
    browser.sees("#tried .legend", "compacted")


@pytest.mark.parametrize(("zone", "days_ago"), [("Pacific/Kiritimati", 2), ("Pacific/Pago_Pago", 4)])
def test_the_chart_and_the_list_agree_on_the_day(browser, zone, days_ago):
    # At 10:30 UTC it is the next day in the first zone, and the day before in the second.
    now = time.time()
    stored(days_ago=3 + (now % 86_400 - 10.5 * 3_600) / 86_400)
    day = f"{datetime.fromtimestamp(now - days_ago * 86_400, UTC).day} "
    browser.emulate("setTimezoneOverride", timezoneId=zone)
    browser.open("#history")
    browser.sees("#found", "1 output")
    assert browser.texts("#outputs td")[1].startswith(day)
    browser.driver.execute_script(
        "document.querySelector('.column:has(.bar)').dispatchEvent(new Event('pointerenter'))"
    )
    (readout,) = browser.texts(".readout")
    assert readout.startswith(day) and "4,000 saved" in readout


def test_on_a_phone_the_panes_stack_and_nothing_collides(browser):
    output_id = hooked(PYTEST, "pytest -v " + "tests/test_cart.py " * 9)
    hook(PROSE, "cat notes")
    stored(days_ago=20)
    browser.narrow()
    overflows = "return document.documentElement.scrollWidth > document.documentElement.clientWidth"
    browser.open("#history")
    browser.sees("#found", "2 outputs")
    dates = browser.boxes(".date")
    assert len(dates) > 2 and all(left["right"] + 8 < right["left"] for left, right in pairwise(dates))
    assert not browser.driver.execute_script(overflows)
    browser.open(f"#history/{output_id}")
    browser.sees(".row", "PASSED")
    upper, lower = browser.boxes(".pane")
    assert upper["bottom"] < lower["top"] and upper["width"] == lower["width"] > 320
    assert not browser.driver.execute_script(overflows)


def test_a_note_counts_as_text_added_and_stands_beside_its_run(browser):
    note = "[fonn: pytest exited 1 before the pipe]\nfirst cause\nsecond cause\n"
    stored("one row\n", note, native_size=0, adapters=["note"], command="pytest | tail")
    browser.open("#history")
    browser.sees("#tiles", "characters in 1 note")
    assert "saved" not in browser.find("#tiles").text.lower()
    browser.sees("#outputs", "note added")
    browser.find("#outputs a").click()
    browser.sees("#archived .headline", "Added a note")
    browser.sees("#archived .row", "one row")
    browser.sees("#archived .row", "second cause")


def test_a_marker_that_hides_no_line_stands_beside_none(browser):
    stored(*GROUPED, command="./check")
    browser.open("#history")
    browser.sees("#outputs", "./check")
    browser.find("#outputs a").click()
    browser.sees("#archived .row", "9 more")
    assert browser.texts(".pane:nth-last-child(2) .row") == ["", "one", "", "two", "three", "four", "five", "", ""]
    assert browser.texts(".pane:last-child .row:not(.void)") == GROUPED[1].split("\n")
    assert len({box["top"] for box in browser.boxes(".row[data-line='5']")}) == 1


def test_new_outputs_push_no_row_off_the_list_or_out_of_its_place(browser):
    jobs = store_jobs(PAGE + 5)
    browser.narrow()
    browser.open("#history")
    browser.sees("#found", f"newest {PAGE}")
    last = browser.find("#outputs tbody tr:last-child")
    browser.run("arguments[0].scrollIntoView()", last)
    top = browser.run("return arguments[0].getBoundingClientRect().top", last)
    for number in range(3):
        stored(command=f"new {number}")
    browser.sees("#outputs a", "new 2")
    assert browser.texts("#outputs a") == ["new 2", "new 1", "new 0", *jobs[:PAGE]]
    assert abs(browser.run("return arguments[0].getBoundingClientRect().top", last) - top) < 2
