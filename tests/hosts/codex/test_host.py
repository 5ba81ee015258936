"""`fonn hook codex`, on recorded payloads and transcripts of Codex's shape."""

import json
import os
from pathlib import Path

import pytest
from hosts.events import label
from support import FONN, NOISY, footer_id, run_fonn, write_config

from fonn import errorlog, hosts, paths
from fonn.engine import archiving

PAYLOADS = Path(__file__).parents[1] / "payloads" / "codex"
PERSISTENCE_CUT = "\n... command output truncated for persistence ...\n"


def recorded(name):
    return json.loads((PAYLOADS / f"{name}.json").read_text())


def transcript(home, *rows):
    path = home / "rollout.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return str(path)


def finished(home, shown, kept=None, exit_code=1, name="exit1.PostToolUse"):
    payload = recorded(name)
    item = {"id": payload["tool_use_id"], "aggregated_output": kept or shown, "exit_code": exit_code}
    other = {"id": "call_other", "aggregated_output": json.dumps(item), "exit_code": 99}
    rows = [{"type": "event_msg", "payload": {"type": "item_completed", "item": item}} for item in (item, other)]
    return payload | {"tool_response": shown, "transcript_path": transcript(home, *rows)}


def cut(text, size):
    middle = f"…{(len(text) - size) // 4} tokens truncated…"
    about = f"Warning: truncated output (original token count: {len(text) // 4})\nTotal output lines: 9\n\n"
    return about + text[: size // 2] + middle + text[-size // 2 :]


def distinct(count, word="value"):
    return "".join(f"{word} {label(number)} of the table is out of range\n" for number in range(count))


def hook(payload, **options):
    done = run_fonn("hook", "codex", stdin=payload if isinstance(payload, bytes) else json.dumps(payload), **options)
    assert (done.returncode, done.stderr) == (0, b"")
    return json.loads(done.stdout) if done.stdout else None


def original(reply):
    return run_fonn("show", footer_id(reply["reason"])).stdout.decode()


@pytest.mark.parametrize("exit_code", [0, 1, 137])
def test_a_direct_call_is_shortened_and_its_status_restated(home, exit_code):
    reply = hook(finished(home, NOISY, exit_code=exit_code))
    assert set(reply) == {"continue", "reason"} and reply["continue"] is False
    assert reply["reason"].startswith(f"Process exited with code {exit_code}\nOutput:\nstart of the run\n")
    assert "Original: " in reply["reason"] and original(reply) == NOISY


def test_output_for_a_script_is_left_alone(home):
    assert hook(finished(home, NOISY, name="code_mode_exit1.PostToolUse")) is None
    assert not os.path.exists(paths.archive_file())


@pytest.mark.parametrize("exit_code", [None, "1", True])
def test_without_an_exit_code_nothing_is_replaced(home, exit_code):
    assert hook(finished(home, NOISY, exit_code=exit_code)) is None


@pytest.mark.posix
def test_only_the_users_own_regular_transcript_is_read(home):
    payload = finished(home, NOISY)
    os.symlink(payload["transcript_path"], home / "link")
    os.mkfifo(home / "fifo")
    (home / "empty").touch()
    for path in (None, "", "a\0b", *(str(home / name) for name in ("link", "fifo", "empty", "missing", "."))):
        assert hook(payload | {"transcript_path": path}) is None
    assert not errorlog.entries()


@pytest.mark.parametrize("kept", [distinct(300), distinct(170, "значение таблицы")], ids=["ascii", "two-byte"])
def test_a_text_that_codex_would_cut_is_not_sent_or_counted(home, kept):
    assert hook(finished(home, NOISY + kept)) is None
    assert not os.path.exists(paths.archive_file())


def test_wide_characters_that_are_folded_away_do_not_count(home):
    assert "[fonn: " in hook(finished(home, "ожидание базы данных\n" * 1_000))["reason"]


def test_a_cut_output_is_taken_whole_from_the_transcript(home):
    whole = NOISY * 4 + "error: in the part that was cut\n" + NOISY * 4
    reply = hook(finished(home, cut(whole, 40_000), whole))
    assert "error: in the part that was cut" in reply["reason"] and "Original: " in reply["reason"]
    assert original(reply) == whole
    assert archiving.opened().record(footer_id(reply["reason"])).native_size == len(cut(whole, 40_000))


def test_a_cut_output_that_stays_long_is_not_cut_further(home):
    assert hook(finished(home, cut(distinct(1_500), 40_000), distinct(1_500))) is None


def test_where_the_model_asked_for_little_fonn_does_the_cutting(home):
    whole = distinct(300) + "error: in the part that was cut\n" + distinct(300, "entry")
    reason = hook(finished(home, cut(whole, 4_000), whole))["reason"]
    assert "error: in the part that was cut" in reason and "cut to fit" in reason and len(reason) < 4_000


@pytest.mark.parametrize(
    ("shown", "kept"),
    [
        (cut(NOISY * 20, 40_000), NOISY * 4 + PERSISTENCE_CUT + NOISY * 4),
        (cut(NOISY * 8, 40_000), "an earlier chunk\n" + NOISY * 8),
        (NOISY, "an earlier chunk\n" + NOISY),
    ],
    ids=["cut in the transcript too", "a cut last chunk", "a last chunk"],
)
def test_a_fragment_is_not_called_the_original(home, shown, kept):
    reason = hook(finished(home, shown, kept))["reason"]
    assert "The part that the agent kept: " in reason and "an earlier chunk" not in reason


def test_a_read_and_filtered_output_are_left_alone(home):
    assert hook(finished(home, NOISY) | {"tool_input": {"command": "cat run.log"}}) is None
    assert hook(finished(home, NOISY + "[fonn: 3 PASSED rows, lines 1-3]\n")) is None


@pytest.mark.posix
def test_observing_records_a_call_once(home):
    write_config('mode = "observe"')
    assert hook(finished(home, NOISY) | {"tool_input": {"command": f"{FONN} run -- make"}}) is None
    assert not os.path.exists(paths.archive_file())
    assert hook(finished(home, NOISY)) is None
    assert os.path.exists(paths.archive_file())


@pytest.mark.parametrize("stray", ["\0", "\ud800", "\ufffd"], ids=ascii)
def test_stray_characters_give_a_reply_that_codex_can_parse(home, stray):
    reason = hook(finished(home, f"{NOISY}odd {stray} byte\n"))["reason"]
    assert b" byte\n[fonn: shortened" in reason.encode("utf-8")


def test_bad_payloads_get_silence(home):
    good = finished(home, NOISY)
    broken = [b"", b"\xff\xfe", b"[]", b"[" * 100_000, json.dumps(good).encode()[:-40]]
    mistyped = [good | {key: {"stdout": NOISY}} for key in ("tool_response", "tool_use_id", "hook_event_name")]
    for payload in (*broken, *mistyped, good | {"tool_name": "apply_patch"}, good | {"prompt_id": "1"}):
        assert hook(payload) is None


def test_the_sample_for_doctor_is_shortened(tmp_path):
    host = hosts.load("codex")
    assert "[fonn: shortened" in host.delivered(hook(host.sample(NOISY, "make", str(tmp_path))))


@pytest.mark.posix
class TestRewriting:
    @pytest.fixture(autouse=True)
    def turned_on(self, home):
        write_config('rewrite = ["codex"]')
        (home / "project").mkdir()

    def call(self, home, command="cd api && pytest", **context):
        turn = {"approval_policy": "on-request", "cwd": str(home / "project")} | context
        earlier = {"type": "turn_context", "payload": turn | {"approval_policy": "never"}}
        path = transcript(home, earlier, {"type": "turn_context", "payload": turn}, {"text": "turn_context"})
        about = {"tool_input": {"command": command}, "transcript_path": path, "cwd": str(home / "elsewhere")}
        return recorded("code_mode_exit1.PreToolUse") | about

    def write(self, path, text):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        path.chmod(0o755)

    @pytest.mark.parametrize("policy", ["on-request", "never"])
    def test_a_runner_is_wrapped(self, home, policy):
        assert hook(self.call(home, approval_policy=policy)) == {
            "hookSpecificOutput": {
                "hookEventName": "PreToolUse",
                "permissionDecision": "allow",
                "updatedInput": {"command": f"cd api && {FONN} run -- pytest"},
            }
        }

    @pytest.mark.parametrize("config", ["", 'rewrite = ["claude"]', 'rewrite = ["codex"]\nmode = "off"'])
    def test_it_is_opt_in(self, home, config):
        write_config(config)
        assert hook(self.call(home)) is None

    def test_other_commands_and_claude_codes_events_get_no_decision(self, home):
        assert hook(self.call(home, "rm -rf build")) is None
        assert hook(self.call(home) | {"prompt_id": "1"}) is None

    @pytest.mark.parametrize("policy", ["untrusted", {"granular": {"sandbox_approval": True}}, "a new policy"])
    def test_not_where_a_question_could_be_skipped(self, home, policy):
        assert hook(self.call(home, approval_policy=policy)) is None

    def test_without_a_transcript_only_where_codex_never_asks(self, home):
        call = self.call(home) | {"transcript_path": None}
        assert hook(call) is None
        assert hook(call | {"permission_mode": "bypassPermissions"})

    def test_without_a_recorded_turn_the_settings_decide(self, home):
        call = self.call(home) | {"transcript_path": str(home / "missing")}
        assert hook(call)
        self.write(home / ".codex/config.toml", "\ufeff[approval_policy.granular]\r\nrules = true\r\n")
        assert hook(call) is None

    def test_not_where_fonn_may_be_out_of_reach(self, home):
        root = {"path": {"type": "special", "value": {"kind": "root"}}, "access": "read"}
        secrets, installed = ({"path": {"path": str(path)}, "access": "deny"} for path in (home, Path(FONN).parents[1]))
        for entries, wrapped in (([root, secrets], True), ([root, installed], False), ([], False)):
            call = self.call(home, permission_profile={"file_system": {"entries": entries}})
            assert bool(hook(call)) == wrapped
        assert hook(self.call(home), env={"CODEX_EXEC_SERVER_URL": "ws://127.0.0.1:1"}) is None

    @pytest.mark.parametrize("definition", ["alias pytest='pytest -x'", "pytest () \n{ \n    :\n}"])
    def test_not_an_alias_or_a_function(self, home, definition):
        call = self.call(home)
        self.write(home / f".codex/shell_snapshots/{call['session_id']}.1.sh", f"# Functions\n{definition}\n")
        assert hook(call) is None
        assert hook(self.call(home, "make"))

    @pytest.mark.parametrize("folder", [".codex", "project/.codex", "elsewhere/.codex"])
    @pytest.mark.parametrize(
        ("answer", "wrapped"),
        [("""echo '{"matchedRules": []}'""", True), ("""echo '{"matchedRules": [1]}'""", False), ("exit 1", False)],
    )
    def test_codex_is_asked_about_rules(self, home, folder, answer, wrapped):
        self.write(home / folder / "rules/mine.rules", "")
        self.write(home / "bin/codex", f"#!/bin/sh\n{answer}\n")
        assert bool(hook(self.call(home), env={"PATH": str(home / "bin")})) == wrapped

    def test_a_codex_in_the_project_is_not_run(self, home):
        self.write(home / ".codex/rules/mine.rules", "")
        self.write(home / "project/bin/codex", """#!/bin/sh\necho '{"matchedRules": []}'\n""")
        assert hook(self.call(home), env={"PATH": f"{home}/project/bin:bin"}, cwd=home / "project") is None

    def test_not_with_managed_rules(self, home):
        self.write(home / ".codex/cloud-config-bundle-cache.json", '{"contents": "[rules]\\nprefix_rules = []"}')
        assert hook(self.call(home)) is None
