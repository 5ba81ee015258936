"""`fonn hook claude` on recorded payloads."""

import json
import subprocess

import pytest
from hosts.claude_support import MANY_ERRORS, answer, module_answer, read_by_model, recorded, result, saved_result
from support import NOISY, footer_id, run_fonn, write_config

from fonn import errorlog, hosts
from fonn.engine import archiving
from fonn.system import WINDOWS, launcher

NUMBERS = "".join(f"{number}\n" for number in range(20_000))


def archived(text):
    return archiving.find(archiving.opened(), footer_id(text))


@pytest.mark.parametrize("name", ["exit0", "subagent_exit0", "cd_outside", "exit0.PowerShell"])
def test_a_result_is_shortened_and_keeps_its_other_fields(name):
    payload = recorded(f"{name}.PostToolUse", "make", stdout=NOISY)
    output = answer(payload)["updatedToolOutput"]
    assert output | {"stdout": NOISY} == payload["tool_response"]
    record = archived(output["stdout"])
    assert (record.original, record.exit_code, record.session) == (NOISY, 0, payload["session_id"])


def test_an_interpreted_status_is_not_archived_as_0():
    assert archived(read_by_model(recorded("grep_no_match.PostToolUse", "make", stdout=NOISY))).exit_code == 1


def test_a_saved_output_is_read_from_its_file(tmp_path):
    data = NOISY.encode() * 6 + b"bad \xff byte\n"
    output = answer(saved_result(tmp_path, data))["updatedToolOutput"]
    assert "persistedOutputPath" not in output and "persistedOutputSize" not in output
    assert run_fonn("show", footer_id(output["stdout"])).stdout == data


def test_a_stray_byte_reaches_the_model_as_the_agent_would_show_it(tmp_path):
    assert "bad \ufffd byte" in read_by_model(saved_result(tmp_path, NOISY.encode() * 6 + b"bad \xff byte\n"))


def test_older_versions_save_a_hard_link(tmp_path):
    payload = saved_result(tmp_path, NOISY.encode() * 6)
    (tmp_path / "task.output").hardlink_to(payload["tool_response"]["persistedOutputPath"])
    assert archived(read_by_model(payload)).original == NOISY * 6


def test_only_a_saved_output_is_cut(tmp_path):
    payload = saved_result(tmp_path, f"{MANY_ERRORS}the end\n".encode())
    text = read_by_model(payload)
    assert 5_000 < len(text) <= 10_000 and "\nthe end\n" in text
    assert 10_000 < len(read_by_model(payload, FONN_FAILURE_BUDGET="20000")) <= 20_000
    assert answer(result(NUMBERS)) is None
    assert answer(saved_result(tmp_path, NUMBERS.encode(), "cat numbers.txt")) is None


def test_a_success_that_fits_once_folded_is_not_cut(tmp_path):
    errors = MANY_ERRORS[: MANY_ERRORS.index("\n", 25_000) + 1]
    assert errors in read_by_model(saved_result(tmp_path, (errors + NOISY * 3).encode()))


def test_a_file_that_the_agent_capped_is_not_called_the_original(tmp_path):
    payload = saved_result(tmp_path, NOISY.encode() * 6)
    payload["tool_response"]["persistedOutputSize"] = 80_000_000
    assert not archived(read_by_model(payload)).whole


@pytest.mark.parametrize("fault", ["elsewhere", pytest.param("link", marks=pytest.mark.posix), "missing"])
def test_only_the_agents_own_file_is_trusted(tmp_path, fault):
    payload = saved_result(tmp_path, NOISY.encode() * 6)
    (saved,) = tmp_path.glob("session/tool-results/*")
    moved = saved.rename(tmp_path / saved.name)
    if fault == "elsewhere":
        payload["tool_response"]["persistedOutputPath"] = str(moved)
    elif fault == "link":
        saved.symlink_to(moved)
    assert answer(payload) is None


UNTOUCHED = {
    "image": recorded("image.PostToolUse", "make", stdout=NOISY),
    "background": recorded("background.PostToolUse", stdout=NOISY),
    "timeout": recorded("timeout.PostToolUse", stdout=NOISY),
    "interrupted": result(NOISY, interrupted=True),
    "head and tail": result(NOISY, stdoutHoldsOutputEnd=True),
    "unsaved": result(NOISY, unsavedOutputNote="The rest could not be saved."),
    "from a script": result(NOISY) | {"tool_use_id": "repl_5d1c"},
    "read": result(NOISY, "cat build.log"),
    "PowerShell read": recorded("exit0.PowerShell.PostToolUse", "Get-Content logs\\build.log", stdout=NOISY),
    "other tool": result(NOISY) | {"tool_name": "Read"},
    "codex": result(NOISY) | {"turn_id": "1", "tool_response": NOISY},
    "cursor": result(NOISY) | {"cursor_version": "2.0"},
    "copilot": {"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_result": {"text_result_for_llm": NOISY}},
}


@pytest.mark.parametrize("payload", UNTOUCHED.values(), ids=UNTOUCHED)
def test_what_passes_untouched(payload):
    assert answer(payload) is None
    assert not errorlog.entries()


@pytest.mark.parametrize(
    "data",
    [b"", b"\0", b"[]", b"null", b"[" * 100_000, json.dumps(result(NOISY)).encode()[:3_000]],
    ids=["empty", "NUL", "list", "null", "nested", "cut"],
)
def test_a_broken_payload_gets_silence(data):
    assert answer(data) is None


@pytest.mark.parametrize("name", ["exit0.PostToolUse", "exit1.PreToolUse", "exit1.PostToolUseFailure"])
def test_wrongly_typed_fields_raise_nothing(name, tmp_path, monkeypatch):
    from fonn.hosts.dispatcher import respond

    monkeypatch.setenv("TMPDIR", str(tmp_path))
    for mode in ("filter", "observe"):
        monkeypatch.setenv("FONN_MODE", mode)
        for wrong in (None, 7, [NOISY], {"command": [], "stdout": {}, "timeout": "soon"}, "../\0\ud800"):
            for field in recorded(name):
                assert respond("claude", json.dumps(recorded(name) | {field: wrong}).encode()) is None
    assert not errorlog.entries()


@pytest.mark.parametrize("odd", [rb"\u0000", b"\xff", rb"\ud800"], ids=["NUL", "invalid UTF-8", "lone surrogate"])
def test_odd_characters_give_a_valid_reply(odd):
    data = json.dumps(result(f"ODD\n{NOISY}")).encode().replace(b"ODD", odd)
    assert "end of the run" in read_by_model(data).encode().decode()


@pytest.mark.posix
def test_without_a_copy_only_a_failure_that_is_whole_is_shortened():
    def shortened(error):
        return module_answer(recorded("exit1.PostToolUseFailure", "make") | {"error": error})

    record = archived(shortened(f"Exit code 2\n{NOISY}")["error"])
    assert (record.original, record.exit_code) == (NOISY, 2)
    cut = f"Exit code 2\n{NOISY}"[:5_000] + f"\n\n... [20011 characters truncated] ...\n\n{NOISY[-5_000:]}"
    assert shortened(cut) is None and shortened(f"A hook refused it\n{NOISY}") is None


def mcp(response):
    return recorded("exit0.PostToolUse") | {"tool_name": "mcp__logs__tail", "tool_response": response}


def test_mcp_text_is_folded_only_when_asked():
    coloured = f"\x1b[31mred\x1b[0m   \n{NOISY}"
    payload = mcp([{"type": "text", "text": "title"}, {"type": "text", "text": coloured}])
    assert answer(payload) is None
    title, log = answer(payload, FONN_MCP="true")["updatedToolOutput"]
    assert title == {"type": "text", "text": "title"}
    assert log["text"].startswith("\x1b[31mred\x1b[0m   \n") and log["text"].count("waiting") == 1


@pytest.mark.parametrize(
    "response",
    [
        json.dumps({"log": NOISY}),
        [{"type": "text", "text": json.dumps(["same"] * 900, indent=1)}],
        [{"type": "text", "text": f"[Resource from logs at file:///a.log] {NOISY}"}],
        [{"type": "text", "text": NOISY}, {"type": "image"}],
        [],
    ],
    ids=["structured", "JSON text", "resource", "image", "empty"],
)
def test_other_mcp_results_pass(response):
    assert answer(mcp(response), FONN_MCP="true") is None


@pytest.fixture
def rewriting(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    write_config('rewrite = ["claude"]\n[[rules]]\ncommand = "^mypy"\nnever = true\n')


@pytest.mark.posix
def test_the_rewrite_makes_no_permission_decision_and_keeps_the_status(rewriting, tmp_path):
    payload = recorded("exit1.PreToolUse", "cd . && ./pytest -k 'a b'")
    payload["tool_input"]["timeout"] = 5_000
    reply = answer(payload)
    assert set(reply) == {"hookEventName", "updatedInput"} and reply["updatedInput"]["timeout"] == 5_000
    command = reply["updatedInput"]["command"]
    assert command.startswith("set -o pipefail; cd . && ./pytest -k 'a b' 2>&1 | ")
    (tmp_path / "pytest").write_text(f"#!/bin/sh\necho '{NOISY}' >&2; exit 3")
    (tmp_path / "pytest").chmod(0o755)
    finished = subprocess.run(["bash", "-c", command], cwd=tmp_path, capture_output=True)
    assert finished.returncode == 3 and archived(finished.stdout).command == "./pytest -k 'a b'"


@pytest.mark.posix
@pytest.mark.parametrize(
    ("command", "is_rewritten"),
    [
        ("./pytest a\\", False),
        ("./pytest a\\\\", True),
        ("./pytest ${Y:=5}; echo $Y", False),
        ("./pytest ${Y=5}; echo $Y", False),
        ("./pytest ${Y:?}; echo goes on", False),
        ("./pytest $((Y = 5)); echo $Y", False),
        ("./pytest ${A[Y++]}; echo $Y", False),
        ("./pytest last; echo $_", False),
        ("./pytest; echo ${PIPESTATUS[@]}", False),
        ("set +o pipefail; ./pytest", False),
        ("exec ./pytest; echo goes on", False),
        ("./pytest $HOME ${HOME} ${Y:-5} 'a$'; echo $? $Y", True),
    ],
)
def test_a_rewrite_means_the_same(rewriting, tmp_path, command, is_rewritten):
    (tmp_path / "pytest").write_text('#!/bin/sh\nprintf "<%s>" "$@"; exit 3')
    (tmp_path / "pytest").chmod(0o755)
    reply = answer(recorded("exit1.PreToolUse", command))
    assert bool(reply) == is_rewritten
    if reply:
        before, after = (
            subprocess.run(["bash", "-c", text], cwd=tmp_path, capture_output=True)
            for text in (command, reply["updatedInput"]["command"])
        )
        assert (after.returncode, after.stdout) == (before.returncode, before.stdout)


@pytest.mark.posix
def test_what_is_not_rewritten(rewriting):
    payload = recorded("exit1.PreToolUse", "pytest")
    assert answer(payload)
    assert answer(payload, FONN_MODE="observe") is None
    assert answer(payload, FONN_REWRITE="codex") is None
    assert answer(payload | {"turn_id": "1"}) is None
    assert answer(payload | {"tool_input": {"command": "pytest", "run_in_background": True}}) is None
    for command in ("pytest | tail", "rm -r build", "mypy ."):
        assert answer(recorded("exit1.PreToolUse", command)) is None


@pytest.mark.parametrize("output", [NOISY, NOISY * 6], ids=["inline", "saved"])
def test_the_sample_goes_through_the_installed_command(output, tmp_path):
    host = hosts.load("claude")
    data = json.dumps(host.sample(output, "make", str(tmp_path))).encode()
    # Wine runs neither Git Bash nor PowerShell.
    argv = launcher.hook_argv("claude") if WINDOWS else ["sh", "-c", launcher.hook_command("claude")]
    reply = subprocess.run(argv, input=data, capture_output=True).stdout
    assert archived(host.delivered(json.loads(reply))).original == output
