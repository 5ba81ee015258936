from hosts.events import FAILURE, LARGE, SAVED_AS, cut_event, event, model_reads, original_of, reply_to, write
from support import NOISY


def test_a_call_from_a_script_is_left_alone():
    assert reply_to("pi", event("pi", NOISY) | {"parentToolCallId": "call_1"}) is None


def test_a_command_that_timed_out_is_left_alone():
    assert reply_to("pi", event("pi", f"{NOISY}\n\nCommand timed out after 1 seconds") | {"isError": True}) is None


def test_what_another_extension_added_is_left_alone():
    payload = event("pi", NOISY)
    payload["content"].append({"type": "text", "text": "a note"})
    assert reply_to("pi", payload) is None


def test_the_structured_output_serves_when_the_file_is_gone(home):
    structured = {"structuredContent": {"output": LARGE, "truncated": False}}
    assert original_of(model_reads("pi", cut_event("pi", LARGE, home / SAVED_AS["pi"]) | structured)) == LARGE.encode()


def test_what_another_extension_masked_stays_masked():
    payload = cut_event("pi", LARGE.replace("end of", "*** of"), write(SAVED_AS["pi"], LARGE))
    text = model_reads("pi", payload | {"structuredContent": {"output": LARGE, "truncated": False}})
    assert "*** of the run" in text
    assert FAILURE not in text


def test_a_notice_that_the_command_printed_is_only_text():
    path = write(SAVED_AS["pi"], f"{FAILURE}\n{NOISY}")
    output = f"{NOISY}\n[Showing lines 2-203 of 203. Full output: {path}]"
    assert original_of(model_reads("pi", event("pi", output))) == output.encode()


def test_a_release_that_ignores_the_reply_to_a_failure_gets_none():
    failure = event("pi", NOISY, failed=True)
    del failure["structuredContent"]
    assert reply_to("pi", failure) is None
    assert reply_to("pi", failure | {"details": {}})
