"""What the reports say of piped runs and their notes."""

import pytest
from reports.making import CONTROLS, PYTEST, claude_call, is_inert, json_report, report, stored, write_rows
from support import write_config
from watch.piping import Project

from fonn.engine import archiving
from fonn.hosts.claude import module_files
from fonn.system import WINDOWS

FAILED = "FAILED tests/test_cart.py::test_total - assert 3 == 4\n=== 9 failed, 2 passed in 0.12s ===\n"
PIPED = "pytest tests 2>&1 | tail -2"
OUTPUT = "".join(f"row {number}\n" for number in range(1, 41))
NOTE = "[fonn: pytest exited 1 before the pipe]\nrow 7\n"
WATCHES = not WINDOWS


def noted(note=NOTE, **known):
    return stored(OUTPUT, note, native_size=0, adapters=["note", "pytest"], command=PIPED, exit_code=1, **known)


def piped_runs(home, *steps):
    rows = []
    for number, step in enumerate(steps):
        rows += [step] if isinstance(step, dict) else claude_call(*step, key=f"toolu_{number}")
    write_rows(home / ".claude/projects/shop/a.jsonl", rows)
    return json_report("audit")["piped_runs"]


def used(tool):
    return {"type": "assistant", "message": {"content": [{"type": "tool_use", "id": "other", "name": tool}]}}


def test_the_audit_counts_piped_failures_and_their_reruns(home):
    counts = piped_runs(
        home,
        (PIPED, FAILED),
        ("cd . && grep -n total cart.py | head", "3: error: no\n"),
        used("Read"),
        ("timeout 60 pytest tests/test_cart.py 2>&1 | grep -A9 FAILED", FAILED),
        ("pytest", "all of it\n"),
        ("mypy . | tail", "a.py:3: warning: unused\nSuccess: no issues found in 3 source files\n"),
    )
    assert counts == {
        "calls": 3,
        "failing_calls": 2,
        "failing_calls_that_exited_0": 2,
        "failing_calls_watched": WATCHES,
        "reruns": 2,
        "rerun_characters": len(FAILED) + len("all of it\n"),
    }
    text = report("audit")
    assert "3 calls piped a test, build or check. 2 showed a failure." in text
    assert "2 reruns followed with no edit in between" in text


@pytest.mark.parametrize(
    "steps",
    [
        [used("Edit"), (PIPED, "")],
        [{"type": "user", "message": {"content": "I fixed it"}}, (PIPED, "")],
        [("sed -i s/3/4/ cart.py", ""), (PIPED, "")],
        [("git stash", ""), (PIPED, "")],
        [(f"cat > cart.py <<'EOF'\nx\nEOF\n{PIPED}", "")],
        [("pytest docs | tail", "")],
        [("mypy tests | tail", "")],
    ],
)
def test_a_run_after_a_change_or_of_something_else_is_no_rerun(home, steps):
    assert piped_runs(home, (PIPED, FAILED), *steps)["reruns"] == 0


def test_a_run_in_another_transcript_is_no_rerun(home):
    write_rows(home / ".claude/projects/shop/b.jsonl", claude_call(PIPED, FAILED, "toolu_b"))
    counts = piped_runs(home, (PIPED, FAILED))
    assert (counts["failing_calls"], counts["reruns"]) == (2, 0)


def test_a_note_in_a_transcript_shows_the_failure(home):
    assert piped_runs(home, (PIPED, f"done\n{NOTE}"))["failing_calls"] == 1


def test_stats_counts_notes_apart_from_savings():
    archiving.opened().count_fetch(noted(), 100)
    noted(mode="observe")
    assert "no output was shortened" in report("stats")
    stored()
    stats = json_report("stats")
    assert (stats["filtered"]["outputs"], stats["filtered"]["saved_characters"]) == (1, 4_000)
    assert (stats["filtered"]["fetches"], stats["observed"]["outputs"]) == (0, 0)
    added = {"notes": 1, "added_characters": len(NOTE), "estimated_tokens_added": round(len(NOTE) / 4)}
    assert stats["notes"] == {
        "filtered": added | {"fetched_characters": 100, "fetched_notes": 1},
        "observed": added | {"fetched_characters": 0, "fetched_notes": 0},
    }
    text = report("stats")
    assert f"Added {len(NOTE)} characters in 1 note" in text
    assert f"Observe mode would have added {len(NOTE)} characters in 1 note" in text


def test_a_note_is_listed_shown_and_explained_as_a_note():
    note_id = noted()
    assert f"note +{len(NOTE)}" in report("list")
    assert report("show", note_id) == OUTPUT
    (hit,) = json_report("search", "row 7")["outputs"]
    assert (hit["is_note"], hit["saved_characters"]) == (True, 0)
    explained = json_report("explain", note_id)
    assert (explained["is_note"], explained["saved_characters"], explained["note"]) == (True, 0, "")
    assert (explained["original"], explained["proposed"], explained["markers"]) == (OUTPUT, NOTE, [])
    text = report("explain", note_id)
    assert f"A note adds {len(NOTE)} after the part that" in text
    assert "40   row 40" in text
    assert "row 40" not in report("explain", note_id, "--brief")
    assert json_report("explain", note_id, "--level", "strict")["characters_without_fonn"] == len(OUTPUT)


def test_an_observed_note_is_explained_as_a_proposal_and_stays_text():
    text = report("explain", noted(NOTE + CONTROLS, mode="observe"))
    assert "the model reads no note" in text
    assert is_inert(text)


@pytest.mark.parametrize(
    ("config", "command", "said"),
    [
        ("", PIPED, "Watched on Claude Code, OpenCode and pi: `pytest`. A run that fails gets a note"),
        ("", "go test | grep -v ok", "For `go test` it gives only the status"),
        ("", f"set -e; {PIPED}", "Not watched. It uses `set`"),
        ('mode = "observe"', PIPED, "note is only recorded"),
        ("watch = false", PIPED, "Not watched. The setting `watch` is off"),
        ('mode = "off"', PIPED, "Not watched. The mode is off"),
        ('[[rules]]\ncommand = "pytest"\nnever = true', PIPED, "Not watched. One of your rules"),
    ],
)
def test_explain_and_hook_check_say_whether_a_command_is_watched(config, command, said):
    write_config(config)
    said = said if WATCHES else "Not watched"
    assert said in report("hook", "check", command)
    assert said in report("explain", "--command", command, stdin="")
    assert said in json_report("explain", "--command", command, stdin=FAILED)["watching"]


def test_hook_check_answers_for_one_agent():
    assert "Not watched. Gemini CLI offers no way" in report("hook", "check", "--host", "gemini", PIPED)
    assert ("Watched: `pytest`" in report("hook", "check", "--host", "pi", PIPED)) == WATCHES


@pytest.mark.posix
def test_hook_check_names_a_plugin_that_holds_notes_back(home):
    (home / ".pi/agent/extensions").mkdir(parents=True)
    (home / ".pi/agent/extensions/censor.ts").touch()
    said = "On pi there may be no note, since fonn could undo a redaction by `plugin censor`."
    assert said in report("hook", "check", PIPED)
    assert "censor" not in report("hook", "check", "--host", "opencode", PIPED)
    write_config('harmless_hooks = ["plugin censor"]')
    assert "censor" not in report("hook", "check", PIPED)


@pytest.mark.posix
@pytest.mark.parametrize(
    ("host", "file"), [("pi", ".pi/agent/extensions/fonn.ts"), ("opencode", ".config/opencode/plugins/fonn.js")]
)
def test_hook_check_names_the_shells_and_an_install_that_is_out_of_date(home, host, file):
    (home / file).parent.mkdir(parents=True)
    report("install", host, "--yes")
    said = report("hook", "check", PIPED)
    assert "bash or zsh" in said and "out of date" not in said
    (home / file).write_text((home / file).read_text().replace("watch", "older"))
    assert f"until you run `fonn install {host}` again" in report("hook", "check", PIPED)


@pytest.mark.posix
def test_hook_check_names_a_module_that_is_out_of_date(home):
    for name, text in module_files.texts(in_project=False).items():
        path = home / ".claude/skills/fonn" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text.replace("watched", "older"))
    assert "until you run `fonn install claude` again" in report("hook", "check", PIPED)


@pytest.mark.posix
def test_a_real_note_is_counted_and_explained(tmp_path):
    project = Project(tmp_path)
    (project.folder / "run.txt").write_text(PYTEST)
    note = project.note("pytest file run.txt 2>&1 | tail -1")
    assert json_report("stats")["notes"]["filtered"]["added_characters"] == len(note) + 1
    (entry,) = json_report("list")
    explained = json_report("explain", entry["id"])
    assert (explained["is_note"], explained["original"], explained["proposed"]) == (True, PYTEST, f"{note}\n")
