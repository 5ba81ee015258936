import json
import re

from hosts.events import event, label, model_reads, original_of, recorded, reply_to, write
from support import NOISY


def start(command, status=None, **fields):
    payload = recorded("copilot", "still_running") | fields
    payload["toolArgs"]["command"] = command
    text = payload["toolResult"]["textResultForLlm"]
    payload["toolResult"]["textResultForLlm"] = NOISY + (status or text.rpartition("\n")[2])
    assert reply_to("copilot", payload) is None


def read_bash(**fields):
    payload = recorded("copilot", "read_bash") | fields
    payload["toolResult"]["textResultForLlm"] = NOISY + "<shellId: slow completed with exit code 1>"
    return model_reads("copilot", payload)


def test_read_bash_is_shortened_only_when_the_command_is_known_and_no_read():
    assert read_bash() is None
    start("sleep 40; cat saved.log")
    assert read_bash() is None
    start("./job")
    assert read_bash().endswith("]\n<shellId: slow completed with exit code 1>")
    assert read_bash() is None


def test_a_command_that_was_refused_a_busy_shell_is_not_remembered():
    start("sleep 40; cat saved.log")
    start("./job", "<command with shellId: slow is already running, wait for output with read_bash>")
    assert read_bash() is None


def test_a_session_id_of_any_length_keeps_its_shells_apart():
    start("./job", sessionId="../" * 500)
    assert read_bash() is None
    assert "[fonn: shortened" in read_bash(sessionId="../" * 500)


def compacted(original):
    payload = recorded("copilot", "compacted")
    text = payload["toolResult"]["textResultForLlm"]
    last_line = text.split("\n")[-3]
    named = re.search(r"/home/user/(tmp/\S+txt)", text)
    path = write(named[1], f"{original}{last_line}\n")
    payload["toolResult"]["textResultForLlm"] = text.replace(named[0], str(path))
    return payload


def test_copilots_own_compaction_gives_way_only_to_a_shorter_text():
    assert original_of(model_reads("copilot", compacted(NOISY))).startswith(NOISY.encode())
    distinct = "".join(f"copied part {label(number)} to shelf {number * 7}\n" for number in range(99))
    assert reply_to("copilot", compacted(NOISY + distinct)) is None


def test_arguments_as_a_string_of_json():
    for command, is_shortened in (("./job", True), ("cat saved.log", False)):
        payload = event("copilot", NOISY) | {"toolArgs": json.dumps({"command": command})}
        assert bool(reply_to("copilot", payload)) == is_shortened
    assert reply_to("copilot", event("copilot", NOISY) | {"toolArgs": "{"}) is None


def test_output_that_lost_lines_is_called_a_part():
    text = model_reads("copilot", event("copilot", f"<output too long - dropped 9 lines from the start>\n{NOISY}"))
    assert "The part that the agent kept" in text


def test_the_powershell_tool_is_shortened_and_its_reads_are_not():
    def powershell(command):
        return model_reads("copilot", event("copilot", NOISY, command, failed=True) | {"toolName": "powershell"})

    assert re.search(r"\[fonn: shortened.*\n<shellId: \S+ completed with exit code 1>$", powershell(r".\job.ps1"))
    for read in (r"Get-Content logs\run.log", "type run.log", r".\job.ps1 | Select-String waiting"):
        assert powershell(read) is None
    start(r".\job.ps1", toolName="powershell")
    assert "[fonn: shortened" in read_bash(toolName="read_powershell")


def test_a_release_with_the_older_status_line_has_no_saving_counted():
    payload = event("copilot", NOISY)
    payload["toolResult"]["textResultForLlm"] = NOISY + "<exited with exit code 0>"
    assert reply_to("copilot", payload) is None


def test_a_note_is_good_for_its_own_command_only(monkeypatch):
    start("./job")
    monkeypatch.setenv("FONN_MODE", "off")
    start("sleep 40; cat saved.log")
    monkeypatch.delenv("FONN_MODE")
    assert read_bash() is None
