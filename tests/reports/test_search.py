import pytest
from reports.making import CONTROLS, archived, files_under, is_inert, json_report, report, stored
from support import NOISY, run_fonn, write_config


def found(*arguments):
    return [output["id"] for output in json_report("search", *arguments)["outputs"]]


def test_a_folded_line_is_found_under_the_number_that_show_takes():
    output_id = archived().id
    (output,) = json_report("search", "THE", "database")["outputs"]
    assert (output["id"], output["occurrences"]) == (output_id, 200)
    assert [match["line"] for match in output["matches"]] == [2, 3, 4]
    assert report("show", output_id, "--lines", "2") == output["matches"][0]["text"] + "\n"
    assert "200 occurrences in all" in report("search", "database")


@pytest.mark.parametrize(
    ("original", "text"),
    [
        ('a.*b "c" OR 100%_', '.*b "c" OR 100%_'),
        ("\x1b[31mKeyError\x1b[0m: 'NO'", "KeyError: 'NO'"),
        ("10% done\r100% finished", "10% done"),
        ("ß" * 900 + " Größe " + "x" * 900, "GRÖSSE"),
        ("caf\udce9 is closed", "is closed"),
    ],
    ids=["punctuation", "colour", "overwritten", "long-line", "not-utf-8"],
)
def test_text_is_literal_and_its_excerpt_holds_it(original, text):
    stored("something else")
    stored(f"first\n{original}\nlast\n")
    (output,) = json_report("search", text)["outputs"]
    (match,) = output["matches"]
    assert match["line"] == 2 and text.casefold() in match["text"].casefold() and len(match["text"]) < 170


def test_commands_case_limit_and_days():
    old, new = stored("Timeout", days_ago=4), stored(command="timeout 5 make")
    assert found("timeout") == [new, old]
    assert found("-s", "Timeout") == found(old) == [old]
    assert found("timeout", "--days", 2) == found("timeout", "--limit", 1) == [new]
    assert json_report("search", "timeout", "--limit", 1)["more"]


def test_what_is_forgotten_or_expired_is_not_found_and_left_no_trace(home):
    forgotten = archived(NOISY + "hunter2\n", command="deploy hunter2").id
    stored("hunter2", command="login hunter2", days_ago=5)
    assert len(found("hunter2")) == 2
    assert run_fonn("forget", forgotten, "--yes").returncode == 0
    write_config("retention_days = 2")
    assert found("hunter2") == []
    assert not any(data and b"hunter2" in data for _, data in files_under(home).values())


def test_no_match_no_data_and_no_text_are_told_apart():
    assert "fonn install" in report("search", "a")
    stored()
    assert "No archived output matches" in report("search", "a")
    assert run_fonn("search", " ").returncode == 2


def test_recorded_text_cannot_control_the_terminal():
    stored(f"needle{CONTROLS}x", command=CONTROLS)
    assert is_inert(report("search", "title")) and is_inert(report("search", "needle", "--json"))
