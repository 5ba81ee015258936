"""What the hooks of Hermes, Gemini CLI, OpenCode, Copilot CLI and pi have in common."""

import json
import os

import pytest
from hosts.events import (
    FAILURE,
    LARGE,
    NAMES,
    SAVED_AS,
    cut_event,
    event,
    label,
    model_reads,
    original_of,
    recorded,
    reply_to,
    with_each_value_replaced,
    write,
)
from support import NOISY, run_fonn, write_config

from fonn import errorlog, hosts, paths
from fonn.hosts import dispatcher

each_host = pytest.mark.parametrize("host", NAMES)
each_host_that_saves = pytest.mark.parametrize("host", SAVED_AS)
STATUS = {
    "hermes": '\\"exit_code\\": 1',
    "gemini": "\nExit Code: 1\n",
    "copilot": "\n<shellId: 1 completed with exit code 1>",
    "pi": "\n\nCommand exited with code 1",
}


@pytest.mark.parametrize(
    ("host", "failed"),
    [
        *((host, True) for host in NAMES),
        *((host, False) for host in NAMES if host != "gemini"),
        pytest.param("gemini", False, marks=pytest.mark.posix),
    ],
)
def test_output_is_shortened_and_keeps_its_status(host, failed):
    reply = reply_to(host, event(host, NOISY, failed=failed))
    text = hosts.load(host).delivered(reply)
    assert len(text) < 600
    assert "end of the run" in text
    assert original_of(text).decode().strip() == NOISY.strip()
    if host in STATUS:
        assert (STATUS[host] in text + json.dumps(reply)) == failed


@each_host
def test_short_output_and_reads_are_left_alone(host):
    assert reply_to(host, recorded(host, "failed")) is None
    assert reply_to(host, event(host, NOISY, "cat saved.log")) is None
    assert errorlog.entries() == []


@each_host
def test_the_original_is_delivered_in_observe_mode_and_when_it_cannot_be_archived(host):
    assert reply_to(host, event(host, NOISY, failed=True), FONN_HOME=str(write("a file", ""))) is None
    write_config('mode = "observe"\n')
    assert reply_to(host, event(host, NOISY, failed=True)) is None
    assert b"./job" in run_fonn("list").stdout


@each_host
def test_payloads_that_are_not_events_get_no_reply(host):
    whole = json.dumps(event(host, NOISY)).encode()
    for data in (b"", whole[:-20], b"[" * 100_000, b'"' + b"text " * 999 + b'"', b"\xff\0" * 2000):
        assert reply_to(host, data) is None


@each_host
def test_other_agents_events_get_no_reply(host):
    claude = {"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_response": {"stdout": NOISY}}
    for payload in (claude, *(event(other, NOISY) for other in NAMES if other != host)):
        assert dispatcher.respond(host, json.dumps(payload).encode()) is None
    assert errorlog.entries() == []


@each_host
@pytest.mark.parametrize("wrong", [None, 7, ["a"], {"a": {}}])
def test_a_value_of_the_wrong_type_is_no_error(host, wrong):
    for payload in with_each_value_replaced(event(host, NOISY, failed=True), wrong):
        reply = dispatcher.respond(host, json.dumps(payload).encode())
        assert reply is None or "end of the run" in hosts.load(host).delivered(reply)
    assert errorlog.entries() == []


@each_host
@pytest.mark.parametrize(
    ("in_payload", "archived"),
    [(b"\\u0000", b"\0"), (b"\xff", b"\xff"), (b"\\ud83d", b"\xed\xa0\xbd"), ("é🙂".encode(), "é🙂".encode())],
)
def test_odd_characters_are_archived_as_they_came(host, in_payload, archived):
    data = json.dumps(event(host, f"{NOISY}before@after\n", failed=True)).encode()
    # Hermes's result is JSON inside JSON.
    text = model_reads(host, data.replace(b"@", in_payload.replace(b"\\", b"\\\\") if host == "hermes" else in_payload))
    assert "end of the run\nbefore" in text
    assert b"before" + archived + b"after" in original_of(text)


@each_host_that_saves
def test_the_saved_file_is_the_original(host):
    whole = LARGE.encode().replace(b"not 42", b"not 42 \xff")
    text = model_reads(host, cut_event(host, LARGE, write(SAVED_AS[host], whole)))
    assert FAILURE in text
    assert "[fonn: shortened. Original: " in text
    assert original_of(text) == whole


@each_host_that_saves
def test_a_saved_file_that_does_not_fold_is_cut_to_the_agents_limit_unless_it_is_a_read(host):
    rows = [f"copied part {label(number)} to shelf {number * 7}\n" for number in range(6000)]
    output = "".join([*rows[:3000], f"{FAILURE}\n", *rows[3000:]])
    path = write(SAVED_AS[host], output)
    text = model_reads(host, cut_event(host, output, path))
    assert FAILURE in text
    assert len(text) < hosts.load(host).shows + 100
    assert reply_to(host, cut_event(host, output, path, "cat rows.txt")) is None


def elsewhere(host):
    return write("elsewhere/" + os.path.basename(SAVED_AS[host]), LARGE)


def misnamed(host):
    return write(os.path.dirname(SAVED_AS[host]) + "/notes.txt", LARGE)


def through_dots(host):
    path = missing(host)
    return f"{path.parent}/{os.path.relpath(elsewhere(host), path.parent)}"


def missing(host):
    path = write(SAVED_AS[host], "")
    path.unlink()
    return path


def symbolic_link(host):
    (path := missing(host)).symlink_to(elsewhere(host))
    return path


def hard_link(host):
    (path := missing(host)).hardlink_to(elsewhere(host))
    return path


def pipe(host):
    os.mkfifo(path := missing(host))
    return path


def of_another_command(host):
    return write(SAVED_AS[host], LARGE.replace("of the run", "of an earlier run"))


@each_host_that_saves
@pytest.mark.parametrize(
    "make",
    [
        *(elsewhere, misnamed, through_dots, missing, hard_link, of_another_command),
        *(pytest.param(make, marks=pytest.mark.posix) for make in (symbolic_link, pipe)),
    ],
)
def test_no_other_file_is_read_and_a_fragment_is_called_one(host, make):
    text = model_reads(host, cut_event(host, LARGE, make(host)))
    if host == "copilot":
        assert text is None
        assert not os.path.exists(paths.archive_file())
    else:
        assert "[fonn: shortened. The part that the agent kept: " in text
        assert FAILURE.encode() not in original_of(text)
        assert "truncated" in text.lower() or "[Showing lines" in text
