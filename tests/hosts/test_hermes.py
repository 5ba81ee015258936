import json

import pytest
from hosts.events import LARGE, SAVED_AS, change_result, cut_event, event, model_reads, reply_to, write
from support import NOISY


def test_only_the_output_changes():
    payload = event("hermes", NOISY, failed=True)
    change_result(payload, exit_code_meaning="No matches")
    result = json.loads(reply_to("hermes", payload)["result"])
    assert list((result | {"output": ""}).items()) == [
        ("output", ""),
        ("exit_code", 1),
        ("error", None),
        ("exit_code_meaning", "No matches"),
    ]


def test_a_call_from_a_script_is_left_alone():
    assert reply_to("hermes", event("hermes", NOISY) | {"session_id": "", "tool_call_id": ""}) is None


@pytest.mark.parametrize("ending", ["[Command timed out after 2s]", "[Command interrupted]"])
def test_an_unfinished_command_is_left_alone(ending):
    assert reply_to("hermes", event("hermes", f"{NOISY}\n{ending}", failed=True)) is None


def test_nothing_is_shortened_where_the_footers_command_could_not_run():
    assert reply_to("hermes", event("hermes", NOISY), TERMINAL_ENV="docker") is None
    assert reply_to("hermes", event("hermes", NOISY), TERMINAL_ENV="local")


def test_a_saved_file_that_stops_short_is_not_the_original():
    output = LARGE.removesuffix("end of the run\n")
    path = write(SAVED_AS["hermes"], f"{output[:150_000]}\n... [capped] ...\n")
    assert "The part that the agent kept" in model_reads("hermes", cut_event("hermes", output, path))
