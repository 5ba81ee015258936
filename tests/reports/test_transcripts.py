"""`transcripts/` holds the tool rows of real sessions. In them, `./suite STATUS N` prints the pytest sample N times."""

import gzip
import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reports.making import PYTEST, as_lines, claude_call, codex_execution, codex_row, write_rows
from support import NOISY, run_fonn

from fonn import limits
from fonn.hosts.shared.calls import NEEDS_REWRITE, ONLY_A_PART
from fonn.reports.audit import Audit, replay
from fonn.reports.transcripts import Transcripts
from fonn.settings import Settings
from fonn.store.compression import zstd
from fonn.system import launcher

RECORDED = Path(__file__).with_name("transcripts")
ROWS = claude_call("make größe", "größe\u2028\n" + NOISY)


def recorded_rows(agent):
    return [json.loads(line) for line in zstd.decompress((RECORDED / f"{agent}.jsonl.zst").read_bytes()).splitlines()]


def read(*paths, **values):
    transcripts = Transcripts()
    transcripts.add(paths)
    return transcripts, {call.key: call for call in transcripts.calls(Settings(**values), lambda size: None)}


def audited(*calls):
    audit = Audit(Settings())
    for call in calls:
        audit.add(call)
    return audit


def proposed(call):
    return replay(call, Settings(), launcher.show_command()).proposed


def test_claude_calls_cost_what_the_model_read():
    _, calls = read(RECORDED / "claude.jsonl.zst")
    assert [call.read for call in calls.values()] == [20_978, 2_142, 10_040, 6_012, 3_806, 21_020, 264]
    assert calls["toolu_cd"].observation.text == PYTEST.rstrip()
    failure = calls["toolu_shortfail"].observation
    assert (failure.exit_code, failure.text, failure.native_size) == (1, PYTEST[:6_000], 6_000)
    assert calls["toolu_bg"].observation.not_plain


@pytest.mark.parametrize("place", ["session.jsonl", "session/subagents/agent-1.jsonl"])
def test_a_saved_output_counts_against_its_preview(tmp_path, place):
    write_rows(tmp_path / place, recorded_rows("claude"))
    (tmp_path / "session/tool-results").mkdir(parents=True)
    (tmp_path / "session/tool-results/blm10hypm.txt").write_bytes((PYTEST * 2).encode())
    call = read(tmp_path)[1]["toolu_saved"]
    assert (call.observation.text, call.observation.budget) == (PYTEST * 2, 30_000)
    total = audited(call).total
    assert total.saved_characters == 2_142 - len(proposed(call)) == -total.added_characters < 0


def test_a_path_in_a_row_is_not_followed(tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("secret")
    rows = claude_call("make", "preview", stdout=NOISY, persistedOutputPath=str(secret))
    assert read(write_rows(tmp_path / "a.jsonl", rows))[1]["toolu_1"].observation.text == NOISY


@pytest.mark.parametrize("key", ["toolu_cutfail", "toolu_saved"])
@pytest.mark.posix
def test_no_saving_is_claimed_on_a_part_of_an_output(key):
    audit = audited(read(RECORDED / "claude.jsonl.zst")[1][key])
    assert [tally.saved_characters for tally in audit.levels.values()] == [0, 0, 0]
    assert audit.uncounted[ONLY_A_PART].changed_calls == 1


@pytest.mark.posix
def test_failures_are_out_of_reach_without_the_trap(tmp_path):
    path = write_rows(tmp_path / "a.jsonl", claude_call("make", f"Exit code 2\n{NOISY}", failed=True))
    assert audited(*read(path)[1].values()).total.saved_characters > 6_000
    assert list(audited(*read(path, trap=False)[1].values()).left_alone) == ["the command failed, and the trap is off"]


def test_codex_calls_cost_what_the_model_read():
    _, calls = read(RECORDED / "codex.jsonl.zst")
    escaped = len(json.dumps(PYTEST)) - 2
    assert [call.read for call in calls.values()][:7] == [21_084, 40_210, 21_095, 21_084, escaped, len(PYTEST), 53]
    assert 40_000 < list(calls.values())[7].read < 41_000
    assert calls["call_slow"].observation.not_plain
    assert calls["call_poll"].observation.command == "./suite 1 1 3"
    assert {call.observation.folder for call in calls.values()} == {"/home/user/project"}


@pytest.mark.parametrize("key", ["call_whole", "call_cut"])
def test_a_codex_call_is_replayed_as_the_hook_answers_it(tmp_path, key):
    rows = recorded_rows("codex")
    (shown,) = [
        row["payload"]["output"] for row in rows if row["payload"].get("call_id") == key and "output" in row["payload"]
    ]
    executions = [row for row in rows if row["payload"].get("item", {}).get("id") == key]
    call = read(RECORDED / "codex.jsonl.zst")[1][key]
    payload = {
        "hook_event_name": "PostToolUse",
        "transcript_path": str(write_rows(tmp_path / "rollout-1.jsonl", executions)),
        "tool_name": "Bash",
        "tool_input": {"command": call.observation.command},
        "tool_response": shown.partition("Output:\n")[2],
        "tool_use_id": key,
    }
    delivered = json.loads(run_fonn("hook", "codex", stdin=json.dumps(payload)).stdout)["reason"].partition(
        "Output:\n"
    )[2]
    assert audited(call).total.saved_characters == len(payload["tool_response"]) - len(delivered)


def test_a_text_too_long_for_a_codex_reply_is_left_alone(tmp_path):
    prose = "".join(f"{'z' * number}\n" for number in range(200))
    audit = audited(
        *read(write_rows(tmp_path / "a.jsonl", [codex_execution("call_1", "make", NOISY + prose)]))[1].values()
    )
    assert list(audit.left_alone) == ["the agent would cut the shorter text"]


def script_rows(command, printed):
    output = [{"type": "input_text", "text": "Script completed\nOutput:\n"}, {"type": "input_text", "text": printed}]
    return [
        codex_execution("exec-1", command, PYTEST),
        codex_row("custom_tool_call_output", call_id="c", output=output),
    ]


def test_code_mode_counts_only_with_the_rewrite(tmp_path):
    path = write_rows(tmp_path / "a.jsonl", script_rows("pytest -v", json.dumps({"output": PYTEST})))
    without, with_it = audited(*read(path)[1].values()), audited(*read(path, rewrite=("codex",))[1].values())
    assert without.total.saved_characters == 0
    assert without.uncounted[NEEDS_REWRITE].saved_characters == with_it.total.saved_characters > 15_000


@pytest.mark.parametrize(
    ("command", "printed", "reason"),
    [("pytest -v | tail -n 999", PYTEST, "would not rewrite it"), ("pytest -v", "3 failed", "did not print it whole")],
    ids=["piped", "summarised"],
)
def test_what_a_rewrite_would_not_shorten_is_left_alone(tmp_path, command, printed, reason):
    path = write_rows(tmp_path / "a.jsonl", script_rows(command, printed))
    ((given_reason, tally),) = audited(*read(path, rewrite=("codex",))[1].values()).left_alone.items()
    assert reason in given_reason and tally.read_characters < len(printed) + 30


@pytest.mark.parametrize(
    "output",
    [
        f"Exit code: 2\nWall time: 1 seconds\nOutput:\n{NOISY}",
        json.dumps({"output": NOISY, "metadata": {"exit_code": 2}}),
    ],
    ids=["text", "json"],
)
def test_older_codex_shell_tools_are_read(tmp_path, output):
    arguments = json.dumps({"command": ["bash", "-lc", "make all"]})
    rows = [
        codex_row("function_call", call_id="c", name="shell", arguments=arguments),
        codex_row("function_call_output", call_id="c", output=output),
    ]
    observation = read(write_rows(tmp_path / "a.jsonl", rows))[1]["c"].observation
    assert (observation.command, observation.text, observation.exit_code) == ("make all", NOISY, 2)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("\n", " \n\n").rstrip().encode(),
        lambda text: text.replace("\n", ",\n").encode(),
        lambda text: gzip.compress(text.encode()),
        lambda text: b"".join(zstd.compress(line) for line in text.encode().splitlines(keepends=True)),
        lambda text: json.dumps(ROWS).encode(),
        lambda text: ("\n" + json.dumps(ROWS, indent=2)).replace("\n", "\r\n").encode("utf-16"),
        lambda text: "".join(json.dumps(row, indent=2) + "\n" for row in ROWS).encode("utf-8-sig"),
    ],
    ids=["bom", "utf-16", "crlf", "cr", "blanks", "commas", "gzip", "zstd", "array", "indented-array", "indented"],
)
def test_files_as_people_save_them_give_the_same_calls(tmp_path, save):
    (tmp_path / "A.JSONL").write_bytes(save(as_lines(ROWS)))
    transcripts, calls = read(tmp_path)
    assert (transcripts.rows, transcripts.problems) == (2, [])
    assert calls["toolu_1"].digest == read(write_rows(tmp_path / "clean.txt", ROWS))[1]["toolu_1"].digest


def test_unreadable_rows_are_counted_and_named(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PAYLOAD", 50_000)
    bad = b'{"cut\n[1]\n\xff\x00\n' + b"[" * 40_000 + b"\n" + b"x" * 120_000 + b"\n"
    (tmp_path / "a.jsonl").write_bytes(as_lines(ROWS[:1]).encode() + bad + as_lines(ROWS[1:]).encode())
    transcripts, calls = read(tmp_path)
    assert (transcripts.rows, transcripts.unreadable_rows, len(calls)) == (7, 5, 1)
    assert [(problem.line, problem.rows) for problem in transcripts.problems] == [(2, 4), (6, 1)]


def test_an_array_is_read_up_to_its_first_mistake_or_refused_past_the_limit(tmp_path, monkeypatch):
    path = tmp_path / "a.json"
    path.write_text("[\n" + "".join(f"{json.dumps(row)},\n" for row in [*ROWS, 7]) + '{"cut')
    transcripts, calls = read(path)
    assert list(calls) == ["toolu_1"] and [problem.line for problem in transcripts.problems] == [4, 5]
    monkeypatch.setattr(limits, "MAX_PAYLOAD", 1_000)
    (problem,) = read(path)[0].problems
    assert "one object on each line" in problem.problem


@pytest.mark.posix
def test_files_that_are_no_transcripts_are_named(tmp_path):
    write_rows(tmp_path / "a.jsonl", [{"name": "Ada"}])
    (tmp_path / "b.jsonl.gz").write_bytes(gzip.compress(as_lines(ROWS).encode())[:-30])
    (tmp_path / "c.jsonl").symlink_to("gone")
    (tmp_path / "loop").symlink_to(".")
    problems = [(Path(problem.file).name, problem.problem[:14]) for problem in read(tmp_path)[0].problems]
    assert problems == [("a.jsonl", "is not a trans"), ("b.jsonl.gz", "cannot be read")]


def test_a_call_that_a_resumed_session_copied_counts_once(tmp_path):
    shutil.copy(write_rows(tmp_path / "a.jsonl", ROWS), tmp_path / "b.jsonl")
    transcripts, calls = read(tmp_path, tmp_path / "a.jsonl")
    assert (len(transcripts.sizes), len(calls), transcripts.repeated_calls) == (2, 1, 1)


def places_in(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places_in(value[key])


@settings(max_examples=150)
@given(data=st.data())
def test_rows_of_any_shape_are_survived(tmp_path, data):
    rows = [
        *claude_call("make", "Exit code 1\nno", "a", failed=True),
        *claude_call("make", "preview", "b", persistedOutputPath="/x/y.txt"),
        codex_row("function_call", call_id="c", name="exec_command", arguments='{"cmd": "make"}'),
        codex_execution("c", "make", "done"),
        codex_row("function_call_output", call_id="c", output="done"),
        codex_execution("exec-1", "make", "done"),
        codex_row("custom_tool_call_output", call_id="d", output=[{"text": "done"}]),
    ]
    for holder, key in data.draw(st.lists(st.sampled_from(list(places_in(rows))), max_size=6)):
        holder[key] = data.draw(st.sampled_from([None, 7, True, "", "/\0\ud800", [], [[]], {}, {"text": 1}]))
    path = tmp_path / "a.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in [*rows, *claude_call("make", NOISY, "last")]))
    assert audited(*read(path)[1].values()).total.changed_calls == 1
