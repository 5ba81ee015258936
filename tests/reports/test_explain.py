import re

import pytest
from reports.making import CONTROLS, GROUPED, PYTEST, archived, files_under, is_inert, json_report, report, stored
from support import NOISY, run_fonn, write_config

from fonn.engine import archiving
from fonn.engine.decision import Decision
from fonn.engine.observation import Observation
from fonn.engine.render import Marker
from fonn.reports.explanation import Explanation, Kept

CHECKS = ["mode", "plain text", "not already filtered", "length", "recognised", "safe reduction", "minimum saving"]


def spans(explained):
    return [(marker["first_line"], marker["last_line"], marker["marker"]) for marker in explained["markers"]]


def test_stdin_is_explained_and_nothing_is_stored(home):
    text = report("explain", "--command", "pytest -v", stdin=PYTEST)
    assert re.findall(r"^  \d (.*?) +pass  ", text, re.MULTILINE) == CHECKS
    assert "v pytest, noise: 57 PASSED rows\n  8 - tests/test_cart.py" in text
    numbered = re.findall(r"^ *(\d+) ([ ~-]) (.*)$", text.partition("\nOriginal")[2], re.MULTILINE)
    assert [(int(number), line) for number, _, line in numbered] == list(enumerate(PYTEST.splitlines(), 1))
    assert {sign for _, sign, line in numbered if " PASSED " in line} == {"-"}
    assert files_under(home) == {}


def test_it_proposes_what_filter_delivers():
    arguments = ("--command", "pytest -v", "--exit-code", 1, "--budget", 900)
    explained = json_report("explain", *arguments, stdin=PYTEST)
    assert explained["proposed"].splitlines()[:-1] == report("filter", *arguments, stdin=PYTEST).splitlines()[:-1]
    assert any(marker["cut"] for marker in explained["markers"])


def test_the_check_that_stops_gives_its_reason():
    explained = json_report("explain", "--command", "cat log", stdin=PYTEST)
    assert [check["passed"] for check in explained["checks"]] == [True] * 4 + [False] + [None] * 3
    assert (explained["proposed"], explained["markers"]) == (None, [])
    assert "Left alone: the command is a read" in report("explain", "--command", "cat log", stdin=PYTEST)


def test_brief_prints_the_ends_of_a_fold():
    assert report("explain", "--brief", stdin=NOISY).count("waiting for the database") == 5


@pytest.mark.parametrize("budget", [None, 1_200])
def test_an_id_is_explained_as_it_was_delivered_and_is_no_fetch(budget):
    decision = archived(PYTEST, show_command="/a/long/way/to/the/bin/fonn show", command="pytest -v", budget=budget)
    explained = json_report("explain", decision.id, env={"FONN_LEVEL": "strict", "FONN_MODE": "off"})
    assert (explained["proposed"], explained["note"]) == (decision.proposed, "")
    assert [check["passed"] for check in explained["checks"]] == [True] * 8
    assert spans(explained) == [(marker.start + 1, marker.stop, marker.text) for marker in decision.markers]
    assert archiving.opened().entry(decision.id).fetches == 0


@pytest.mark.parametrize("budget", [None, 1_200])
def test_where_a_replay_differs_the_archived_markers_are_shown(budget):
    decision = archived(PYTEST, command="pytest -v", budget=budget)
    write_config('disabled = ["pytest"]')
    explained = json_report("explain", decision.id)
    assert spans(explained) == [(marker.start + 1, marker.stop, marker.text) for marker in decision.markers]
    assert "A replay gives another result" in report("explain", decision.id)


def test_options_try_an_archived_output_with_other_values():
    output_id = archived().id
    assert json_report("explain", output_id, "--level", "strict")["proposed"] is None
    assert "only a proposal" in report("explain", output_id, "--mode", "observe")


def test_without_input_it_says_what_to_do():
    empty, unknown = run_fonn("explain"), run_fonn("explain", "zzzzzzzz")
    assert empty.returncode == 2 and b"| fonn explain" in empty.stderr
    assert unknown.returncode == 1 and b"unknown id" in unknown.stderr


def test_recorded_text_cannot_control_the_terminal():
    text = f"{CONTROLS}\udcff\n" * 3 + NOISY
    for arguments in ([], ["--json"]):
        assert is_inert(report("explain", "--command", f"make '{CONTROLS}'", *arguments, stdin=text))
    assert "\ufffd" in json_report("explain", stdin=text)["original"]


def test_a_marker_that_hides_no_line_moves_no_other():
    markers = [Marker(0, 0, "2 groups"), Marker(1, 1, "3 alike"), Marker(1, 3, "cut"), Marker(4, 4, "9 more")]
    decision = Decision(Observation("one\ntwo\nthree\nfour\n"), "filter", "standard")
    decision.markers = markers
    first, second, third, last = (marker.text for marker in markers)
    decision.body = f"{first}\none\n{second}\n{third}\nfour\n{last}\n"
    parts = list(Explanation(decision).parts())
    assert [part for part in parts if isinstance(part, Kept)] == [Kept(1, "one", "one"), Kept(4, "four", "four")]
    hidden = [(part.marker, part.is_empty, part.cut) for part in parts if not isinstance(part, Kept)]
    assert hidden == [(first, True, False), (second, True, False), (third, False, True), (last, True, False)]


def test_an_archived_marker_that_hides_no_line_is_told_from_one_that_does():
    explained = json_report("explain", stored(*GROUPED))
    assert [span[:2] for span in spans(explained)] == [(1, 0), (2, 1), (3, 4), (6, 5)]


@pytest.mark.parametrize("remark", ["part of line 1: on", "group 1 is 1 failure, lines 1-2"])
def test_an_archived_cut_keeps_its_lines_from_a_marker_that_names_them(remark):
    output_id = stored("one\ntwo\n", f"[fonn: cut lines 1-2]\n[fonn: {remark}]\n[fonn: shortened]")
    assert [span[:2] for span in spans(json_report("explain", output_id))] == [(1, 2), (3, 2)]
