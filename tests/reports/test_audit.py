import json
import os
import subprocess

import pytest
from reports.making import (
    CONTROLS,
    PROSE,
    PYTEST,
    archived,
    claude_call,
    files_under,
    is_inert,
    json_report,
    report,
    write_rows,
)
from support import FONN, NOISY, ROOT, run_fonn, write_config

from fonn.engine import pipeline
from fonn.engine.observation import Observation
from fonn.hosts.shared.calls import Call
from fonn.reports.audit import Audit
from fonn.settings import Settings
from fonn.shell.programs import command_name
from fonn.system import launcher

LOG = (ROOT / "fonn" / "samples" / "log.txt").read_text(encoding="utf-8")


@pytest.fixture
def session(home):
    rows = [
        *claude_call("pytest -v", PYTEST, "toolu_1"),
        *claude_call("cat results.txt", PYTEST, "toolu_2"),
        *claude_call("pwd", "/home/user/shop", "toolu_3"),
        *claude_call("cd web && npm run deploy -- --fast | tail -n 99", PROSE, "toolu_4"),
    ]
    write_rows(home / ".claude/projects/other/b.jsonl", claude_call("./import", LOG, cwd="/home/user/other"))
    return write_rows(home / ".claude/projects/shop/a.jsonl", rows)


def saving(text, command, level):
    observation = Observation(text, command=command, exit_code=0)
    return len(text) - len(pipeline.decide(observation, Settings(level=level), None, launcher.show_command()).text)


def test_the_users_own_transcripts_are_replayed_at_each_level(session):
    audit = json_report("audit")
    assert (audit["transcripts"], audit["calls"], audit["changed_calls"]) == (2, 5, 1)
    assert audit["read_characters"] == 2 * len(PYTEST) + len("/home/user/shop") + len(PROSE) + len(LOG)
    saved = {level: tally["saved_characters"] for level, tally in audit["by_level"].items()}
    assert saved == {level: saving(PYTEST, "pytest -v", level) + saving(LOG, "./import", level) for level in saved}
    assert 0 < saved["strict"] < saved["standard"] == audit["saved_characters"] < saved["similar"]
    assert [(row["format"], row["calls"]) for row in audit["by_format"]] == [("pytest", 1)]
    projects = [(row["project"], row["calls"], row["saved_characters"]) for row in audit["by_project"]]
    assert projects == [("/home/user/shop", 4, saved["standard"]), ("/home/user/other", 1, 0)]


def test_it_says_why_output_was_left_alone_and_what_is_not_covered(session):
    audit = json_report("audit")
    reasons = [(row["reason"], row["calls"]) for row in audit["left_alone"]]
    assert reasons == [("the command is a read", 1), ("nothing to fold", 2), ("under 2,000 characters", 1)]
    uncovered = {row["command"]: row["read_characters"] for row in audit["uncovered_commands"]}
    assert uncovered == {"import": len(LOG), "npm run deploy": len(PROSE)}


def test_a_supported_tool_with_nothing_to_fold_is_not_called_uncovered(tmp_path):
    failed = f"{'=' * 9} FAILURES {'=' * 9}\n___ test_a ___\n\n>   assert a\n"
    failed += "".join(f"E   {line}\n" for line in PROSE.splitlines()) + "\nt.py:2: AssertionError\n1 failed in 0.1s\n"
    rows = claude_call("./check", failed, "a") + claude_call("pytest --co", PROSE, "b") + claude_call("node x", PROSE)
    path = write_rows(tmp_path / "a.jsonl", rows)
    audit = json_report("audit", path)
    assert [row["command"] for row in audit["supported_commands"]] == ["check", "pytest"]
    assert [row["command"] for row in audit["uncovered_commands"]] == ["node"]
    supported, _, uncovered = report("audit", path).partition("Supported, with")[2].partition("not yet covered")
    assert "pytest" in supported and "pytest" not in uncovered


def test_a_projects_rules_apply_once_they_are_trusted(tmp_path):
    (tmp_path / ".fonn.toml").write_text('[[rules]]\ncommand = "report"\nfold = "zzz"')
    path = write_rows(tmp_path / "a.jsonl", claude_call("./report", PROSE, cwd=str(tmp_path)))
    assert json_report("audit", path)["by_format"] == []
    assert run_fonn("trust", "--yes", cwd=tmp_path).returncode == 0
    assert [row["format"] for row in json_report("audit", path)["by_format"]] == ["rules"]


def test_with_no_readable_call_it_names_the_cause(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps(claude_call("make", NOISY), indent=1)[:90])
    assert (
        "line 2: the JSON that starts here is damaged or cut off" in json_report("audit", tmp_path / "a.json")["advice"]
    )
    assert "only .jsonl files" in report("audit", tmp_path)


def test_the_text_report_has_every_part(session):
    text = report("audit", "--level", "similar")
    for part in ("5 shell calls from 2 transcripts", "estimated", "similar *", "By format", "By project", "is a read"):
        assert part in text
    assert "npm run deploy" in text.partition("not yet covered")[2]


def test_any_change_can_be_shown(session):
    (change,) = json_report("audit")["changes"]
    shown = json_report("audit", "--show", change["id"])
    assert (shown["original"], shown["saved_characters"]) == (PYTEST, change["saved_characters"])
    assert "+ [fonn: 57 PASSED rows" in report("audit", "--show", change["id"])
    assert report("audit", "--show", change["id"], "--all").count(" PASSED ") > 210
    missing = run_fonn("audit", "--show", "00000000")
    assert missing.returncode == 1 and b"no call has the id" in missing.stderr


@pytest.mark.parametrize("has_archive", [False, True])
def test_it_creates_and_changes_no_file(session, home, has_archive):
    if has_archive:
        archived()
        write_config("retention_days = 0.0000001")
    before = files_under(home)
    report("audit", "--show", json_report("audit")["changes"][0]["id"])
    assert files_under(home) == before


def test_recorded_commands_are_never_run(tmp_path):
    path = write_rows(tmp_path / "a.jsonl", claude_call(f"touch {tmp_path}/ran; $(touch {tmp_path}/ran)", NOISY))
    assert json_report("audit", path)["calls"] == 1
    assert not (tmp_path / "ran").exists()


def test_it_replays_even_when_fonn_is_off_and_follows_the_users_rules(session):
    write_config('mode = "off"\n[[rules]]\ncommand = "import"\nfold = "committed batch"')
    assert [row["format"] for row in json_report("audit")["by_format"]] == ["pytest", "rules"]


def test_the_agents_own_variables_say_where_transcripts_are(tmp_path):
    write_rows(tmp_path / "claude/projects/p/a.jsonl", claude_call("make", NOISY))
    write_rows(tmp_path / "codex/sessions/2026/a.jsonl", [])
    places = {"CLAUDE_CONFIG_DIR": str(tmp_path / "claude"), "CODEX_HOME": str(tmp_path / "codex")}
    assert json_report("audit", env=places)["transcripts"] == 2


def test_days_leave_out_old_transcripts(session):
    os.utime(session, (0, 1_000))
    assert json_report("audit", "--days", 7)["calls"] == 1


def test_without_transcripts_it_says_what_to_do(home):
    assert os.path.join("~", ".claude", "projects") in report("audit")
    assert "give the path" in json_report("audit")["advice"]
    assert run_fonn("audit", home / "missing").returncode == 2


@pytest.mark.posix
def test_recorded_text_cannot_control_the_terminal(tmp_path):
    rows = claude_call(f"make '{CONTROLS}'", CONTROLS + NOISY, cwd=CONTROLS) + claude_call(f"'{CONTROLS}'", PROSE, "b")
    path = write_rows(tmp_path / "a\x1b[2J.jsonl", [*rows, "no object"])
    (change,) = json_report("audit", path)["changes"]
    for arguments in ([], ["--json"], ["--show", change["id"]]):
        assert is_inert(report("audit", path, *arguments))


@pytest.mark.posix
def test_a_terminal_gets_a_progress_bar_and_json_stays_clean(session):
    leader, follower = os.openpty()
    result = subprocess.run([FONN, "audit", "--json"], stdout=subprocess.PIPE, stderr=follower, check=True)
    drawn = b""
    while b"100%" not in drawn and not drawn.endswith(b"\n"):
        drawn += os.read(leader, 65_536)
    os.close(follower)
    os.close(leader)
    assert b"Replaying 2 transcripts" in drawn and b"100%" in drawn
    assert json.loads(result.stdout)["calls"] == 5


def test_an_error_in_the_pipeline_costs_one_call(monkeypatch):
    monkeypatch.setattr(pipeline, "decide", lambda *arguments: 1 / 0)
    audit = Audit(Settings())
    audit.add(Call("a", Observation(NOISY), len(NOISY)))
    assert list(audit.left_alone) == ["fonn would step aside: division by zero"]


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("cd app && CI=1 timeout 60 ./gradlew test --info 2>&1 | tail -50", "gradlew test"),
        ("echo start; uv run python -m mkdocs build", "mkdocs"),
        ("php artisan migrate --force", "php artisan migrate"),
        ("yes | apt-get install jq", "apt-get install"),
        ("git push origin main", "git push"),
        ("echo 'unclosed", "(no command)"),
    ],
)
def test_a_chain_is_named_after_what_it_runs(command, name):
    assert command_name(command) == name
