import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest
from reports.making import PROSE, PYTEST, files_under, hook, json_report, report
from support import NOISY, footer_id, run_fonn, write_config

from fonn import paths
from fonn.engine import left_alone
from fonn.engine.observation import Observation
from fonn.engine.pipeline import decide
from fonn.hosts import trial
from fonn.settings import Settings
from fonn.system import files, launcher

DAY = 86_400
MANY_COUNTS = """
from fonn.engine import left_alone, pipeline
from fonn.engine.observation import Observation
from fonn.settings import Settings
decision = pipeline.decide(Observation("x" * 2_000, command="cat a"), Settings())
for _ in range(300):
    left_alone.count(decision, Settings())
"""


def counts(*arguments):
    return json_report("stats", *arguments)["left_alone"]


def count_a_read(days_ago=0):
    now = time.time()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(time, "time", lambda: now - days_ago * DAY)
        left_alone.count(decide(Observation(PROSE, command="cat notes"), Settings()), Settings())


def test_a_hook_counts_what_it_leaves_alone_by_reason_and_program():
    hook(PYTEST, "cat results.txt")
    hook(PROSE, "cd docs && cat notes.txt")
    hook(PROSE, "python3.12 report.py")
    hook(NOISY, "make")
    hook("short", "cat a")
    found = counts()
    assert (found["outputs"], found["characters"]) == (3, len(PYTEST) + 2 * len(PROSE))
    assert [(row["code"], row["outputs"]) for row in found["by_reason"]] == [("read", 2), ("unknown_format", 1)]
    programs = [(row["program"], row["characters"], row["main_reason"]) for row in found["by_program"]]
    assert programs == [
        ("cat", len(PYTEST) + len(PROSE), "a read, which stays exact"),
        ("python", len(PROSE), "an unknown format"),
    ]
    text = report("stats")
    assert "in 3 long outputs" in text and "By reason" in text and "By program" in text
    assert "By reason" not in report("stats", "--by", "program")


def test_with_only_counts_stats_does_not_say_to_install():
    count_a_read()
    text = report("stats")
    assert "left each of them alone" in text and "in 1 long output" in text and "fonn install" not in text


@pytest.mark.parametrize(
    ("command", "program"),
    [
        ("TOKEN=hunter2 /opt/hunter2/bin/curl -u hunter2 x", "curl"),
        ("git -C hunter2 diff hunter2", "git diff"),
        ("git hunter2", "git"),
        ("npm run hunter2", "npm run"),
        ("make hunter2", "make"),
        ("cd a && uv run pytest -k hunter2 | tail", "pytest"),
        ("python hunter2.py", "python"),
        ("python -m hunter2", "(other)"),
        ("./hunter2.sh test", "(other)"),
        ("hunter2", "(other)"),
        ("echo 'hunter2", "(other)"),
        ("mcp__hunter2__read", "(MCP tool)"),
    ],
)
def test_a_program_is_named_only_from_fonns_own_lists(command, program):
    assert left_alone.program_of(command) == program


def test_no_text_is_stored_and_the_file_is_private(home, tmp_path):
    hook(PROSE + "hunter2\n", "./hunter2 --key hunter2", folder=tmp_path / "hunter2")
    ((_, path),) = left_alone.day_files()
    assert Path(path).read_text().split("\t")[1:] == ["unknown_format", "(other)", f"{len(PROSE) + 8}\n"]
    assert not any(data and b"hunter2" in data for _, data in files_under(Path(paths.data_dir())).values())
    assert not files.others_may_read(os.stat(path)) and not files.others_may_read(os.stat(left_alone.folder()))


def test_trials_dry_runs_and_fonns_own_output_are_not_counted():
    shortened = report("filter", stdin=NOISY + PROSE)
    hook(shortened, "./again")
    hook(NOISY, f"{launcher.show_command()} {footer_id(shortened)} | head -n 300")
    hook(PROSE, "FONN_MODE=off ./report")
    report("explain", stdin=PROSE)
    assert trial.failure_of("claude", launcher.hook_argv("claude")) == ""
    write_config('mode = "off"')
    hook(PROSE, "cat notes")
    assert counts()["outputs"] == 0


def test_an_output_that_passes_through_fonn_and_then_a_hook_counts_once():
    hook(report("filter", "--command", "make all", stdin=PROSE), "make all | fonn filter --command 'make all'")
    assert [(row["program"], row["outputs"]) for row in counts()["by_program"]] == [("make", 1)]


def test_parallel_writers_lose_nothing():
    writers = [subprocess.Popen([sys.executable, "-P", "-c", MANY_COUNTS]) for _ in range(4)]
    assert [writer.wait() for writer in writers] == [0] * 4
    assert counts()["outputs"] == 1_200


def test_days_retention_and_forget_apply():
    for days_ago in (0, 3, 9):
        count_a_read(days_ago)
    assert (counts()["outputs"], counts("--days", 6)["outputs"], counts("--days", 1)["outputs"]) == (3, 2, 1)
    write_config("retention_days = 5")
    assert counts()["outputs"] == len(left_alone.day_files()) == 2
    assert run_fonn("forget", "--all", "--yes").returncode == 0
    assert counts()["outputs"] == 0 and os.listdir(left_alone.folder()) == []


def test_the_days_first_count_removes_expired_days():
    count_a_read(days_ago=40)
    count_a_read()
    assert len(left_alone.day_files()) == 1


def test_a_full_day_takes_no_more_and_damage_costs_one_line(monkeypatch):
    count_a_read()
    ((_, path),) = left_alone.day_files()
    with open(path, "ab") as file:
        file.write(b"\x00\xff17\tread\n")
    monkeypatch.setattr(left_alone, "MAX_BYTES_A_DAY", os.path.getsize(path) + 1)
    for _ in range(5):
        count_a_read()
    assert counts()["outputs"] == 2


def test_a_count_that_cannot_be_written_costs_nothing():
    os.makedirs(paths.data_dir())
    Path(left_alone.folder()).write_text("in the way")
    assert hook(PROSE, "cat notes") == ""
    assert json.loads(hook(NOISY, "make")) and not os.path.exists(paths.error_log())
    assert counts()["outputs"] == 0
