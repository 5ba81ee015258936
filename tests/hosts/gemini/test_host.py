import os
from pathlib import Path

import pytest
from hosts.events import FAILURE, event, label, model_reads, reply_to, write
from support import NOISY

from fonn import paths
from fonn.system import WINDOWS

ROWS = "".join(f"copied part {label(number)} to shelf {number * 7}\n" for number in range(1600))


def handed_over(reply):
    return Path(reply["hookSpecificOutput"]["tailToolCallRequest"]["args"]["file_path"])


@pytest.mark.posix
def test_the_text_goes_in_a_private_file_and_old_ones_are_removed(home):
    old = write(".gemini/tmp/project/fonn/output-old.txt", "")
    os.utime(old, (0, 0))
    first, second = (handed_over(reply_to("gemini", event("gemini", NOISY))) for _ in range(2))
    assert set(old.parent.iterdir()) == {first, second}
    assert first.stat().st_mode & 0o777 == 0o600
    *output, closing, footer = first.read_text().split("\n")
    assert output[:2] == ["<untrusted_context>", "Output: start of the run"]
    assert closing == "</untrusted_context>"
    assert footer.startswith("[fonn: shortened")


def test_the_mark_of_remote_content_stays():
    payload = event("gemini", NOISY, failed=WINDOWS)
    response, opening = payload["tool_response"], '<untrusted_context source="shell_remote">'
    response["llmContent"] = response["llmContent"].replace("<untrusted_context>", opening)
    assert model_reads("gemini", payload).startswith(opening)


def assert_only_a_failure_is_shortened(output=NOISY, **fields):
    assert reply_to("gemini", event("gemini", output) | fields) is None
    assert not os.path.exists(paths.archive_file())
    reply = reply_to("gemini", event("gemini", output, failed=True) | fields)
    assert reply["decision"] == "deny"
    assert "\nExit Code: 1\n" in reply["reason"]


@pytest.mark.parametrize(
    ("file", "text"),
    [
        (".gemini/settings.json", '\ufeff{\r\n// Only these.\r\n"tools": {"core": ["run_shell_command"]}}'),
        ("project/.gemini/settings.json", '{"tools": {"exclude": ["read_file"]}}'),
        (".gemini/settings.json", '{"tools": {"confirmationRequired": ["read_file"]}}'),
        (".gemini/policies/a.toml", '[[rule]]\ntoolName = ["glob", "read_file"]\ndecision = "ask_user"'),
        ("project/.gemini/policies/a.toml", '[[rule]]\ntoolName = "*"\ndecision = "deny"'),
        (".gemini/extensions/a/gemini-extension.json", '{"excludeTools": ["read_file"]}'),
        (".gemini/agents/runner.md", "---\ntools:\n  - run_shell_command\n---\nNever use read_file."),
    ],
)
def test_where_read_file_may_be_refused(file, text):
    write(file, text)
    assert_only_a_failure_is_shortened()


@pytest.mark.posix
@pytest.mark.parametrize(
    ("file", "text"),
    [
        (".gemini/settings.json", '{"tools": {"core": ["run_shell_command", "read_file"], "exclude": ["glob"]}}'),
        (".gemini/policies/a.toml", '[[rule]]\ntoolName = "read_file"\ndecision = "allow"'),
        (".gemini/policies/a.toml", '[[rule]]\ntoolName = "*"\nmcpName = "web"\ndecision = "deny"'),
        (".gemini/policies/a.toml", "[[rule]]\ntoolName = 'read_file'\nargsPattern = '\\.env'\ndecision = 'deny'"),
        (".gemini/policies/a.toml", "not TOML"),
        (".gemini/agents/runner.md", "---\ntools: [run_shell_command, read_file]\n---\n"),
        ("project/.geminiignore", "*\n"),
    ],
)
def test_what_is_no_obstacle(file, text):
    write(file, text)
    assert "[fonn: shortened" in model_reads("gemini", event("gemini", NOISY))


@pytest.mark.parametrize("pattern", [".", "\\.txt", "file_path", "[^]"])
def test_a_rule_for_some_files_counts_if_it_may_match_the_handover(pattern):
    write(".gemini/policies/a.toml", f"[[rule]]\ntoolName = 'read_file'\nargsPattern = '{pattern}'\ndecision = 'deny'")
    assert_only_a_failure_is_shortened()


@pytest.mark.posix
@pytest.mark.parametrize("folder", ["elsewhere", "a...b/.gemini", 'a"b/.gemini', "a%20b/.gemini", ""])
def test_where_there_is_no_folder_that_read_file_accepts(folder):
    transcript = folder and str(write(f"{folder}/tmp/project/chats/session.jsonl", ""))
    assert_only_a_failure_is_shortened(transcript_path=transcript)


@pytest.mark.parametrize("file", [".geminiignore", ".git/HEAD"])
def test_where_the_folder_may_be_ignored(file, home):
    write(file, "")
    assert_only_a_failure_is_shortened(cwd=str(home))


@pytest.mark.windows
def test_on_windows_nothing_is_handed_over():
    assert_only_a_failure_is_shortened()


def test_a_line_that_read_file_would_cut():
    assert_only_a_failure_is_shortened(NOISY + "ab" * 1001)


def test_where_the_file_cannot_be_written():
    write(".gemini/tmp/project/fonn", "")
    assert_only_a_failure_is_shortened()


@pytest.mark.posix
def test_only_what_gemini_would_cut_is_cut():
    output = f"{ROWS[:20_000]}\n{FAILURE}\n{ROWS[20_000:]}"
    text = model_reads("gemini", event("gemini", output))
    assert FAILURE in text
    assert "[fonn: cut to fit" in text
    assert len(text) <= 40_000
    assert reply_to("gemini", event("gemini", output[:39_000])) is None
    for limit in (0, 60_000):
        write(".gemini/settings.json", f'{{"tools": {{"truncateToolOutputThreshold": {limit}}}}}')
        assert reply_to("gemini", event("gemini", output)) is None


@pytest.mark.parametrize(
    "content",
    [
        f"Command was cancelled by user before it could complete. Below is the output:\n{NOISY}",
        f"Output: {NOISY}Signal: 9\nProcess Group PGID: 34",
    ],
    ids=["cancelled", "killed"],
)
def test_an_unfinished_command_is_left_alone(content):
    payload = event("gemini", NOISY)
    payload["tool_response"]["llmContent"] = f"<untrusted_context>\n{content}\n</untrusted_context>"
    assert reply_to("gemini", payload) is None


@pytest.mark.parametrize("failed", [False, True])
def test_a_release_that_may_ignore_the_reply_has_no_saving_counted(failed):
    payload = event("gemini", NOISY, failed=failed)
    payload["transcript_path"] = payload["transcript_path"].replace(".jsonl", ".json")
    assert reply_to("gemini", payload) is None
    assert not os.path.exists(paths.archive_file())
