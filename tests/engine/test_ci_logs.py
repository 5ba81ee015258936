"""CI logs. They are written after the runners' formats, around real runs."""

import pytest
from support import assert_accounted_for, case_text, dry_run

from fonn.engine import cleanup

SET_UP = """\
Current runner version: '2.330.0'
##[group]Operating System
Ubuntu
24.04.1
##[endgroup]
Prepare workflow directory and all the required actions
Download action repository 'actions/checkout@v4'
Complete job name: unit tests
##[group]Run actions/checkout@v4
with:
  repository: shop/till
  fetch-depth: 1
##[endgroup]
[command]/usr/bin/git init /home/runner/work/till/till
Initialized empty Git repository in /home/runner/work/till/till/.git/
##[warning]The cache service is slow today
[command]/usr/bin/git checkout --progress --force -B main refs/remotes/origin/main
Switched to a new branch 'main', which is set up to track 'origin/main'
##[group]Run ./seed-database
seeded 14 customers
"""
CLEAN_UP = """\
##[error]Process completed with exit code 1.
Post job cleanup.
[command]/usr/bin/git config --global --add safe.directory /home/runner/work/till/till
[command]/usr/bin/git config --local --name-only --get-regexp core.sshCommand
Cleaning up orphan processes
"""
FETCH = "gh run view 7 --log"


def job(run=None):
    return f"{SET_UP}##[group]Run pytest\n##[endgroup]\n{run or case_text('pytest/default')}{CLEAN_UP}"


def github(text, columns=""):
    lines = cleanup.split_lines(text)
    stamps = (f"2026-12-25T10:{n // 60 % 60:02}:{n % 60:02}.{n:07}Z " for n in range(len(lines)))
    rows = [stamp + line for stamp, line in zip(stamps, lines, strict=True)]
    return "".join(f"{columns}{row}\n" for row in ("\ufeff" + rows[0], *rows[1:]))


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("columns", ["", "unit tests\tUNKNOWN STEP\t"])
def test_times_and_constant_columns_go_and_chores_fold_to_their_headings(columns, ending):
    text = github(job(), columns).replace("\n", ending)
    decision = dry_run(text, FETCH)
    lines = decision.text.splitlines()
    assert "2026-12-25T" not in decision.text
    assert decision.text.count("UNKNOWN STEP") == (1 if columns else 0)
    assert "pytest" in decision.adapters
    assert "[command]" not in decision.text
    for kept in (
        "Complete job name: unit tests",
        "##[group]Run actions/checkout@v4",
        "##[warning]The cache service is slow today",
        "seeded 14 customers",
        "##[error]Process completed with exit code 1.",
        "Post job cleanup.",
    ):
        assert kept in lines
    assert_accounted_for(text, decision.text)


@pytest.mark.parametrize(
    "line",
    [
        "Node 22 not found, falling back to Node 16",
        "Downloading the cache failed with status 503",
        "(node:18) [DEP0005] DeprecationWarning: Buffer() is on its way out",
        "Using the bundled toolchain instead",
        "Received 403 Forbidden from the cache",
        "Downloading 16.20.2 instead of the requested 22",
        "  reason: the checksum differs",
        "hint: The post-checkout hook was ignored",
        "Version 22 introuvable, retour à la version 16",
    ],
)
def test_a_set_up_step_that_passed_keeps_all_but_its_routine_rows(line):
    before, row, after = job().partition("Initialized empty Git")
    delivered = dry_run(github(f"{before}{line}\n{row}{after}"), FETCH).text
    assert line in delivered.splitlines()
    assert "fetch-depth" not in delivered


def test_the_fold_of_a_set_up_step_passes_the_guard_too():
    error = "  cause: TypeError: the token is undefined"
    assert error in dry_run(github(job().replace("  fetch-depth: 1", f"{error}\n  fetch-depth: 1")), FETCH).text


def test_a_set_up_step_that_failed_or_never_ended_stays_whole():
    until_checkout = SET_UP.partition("##[group]Run ./seed")[0]
    for ending in ("", "##[error]The process failed\n" + CLEAN_UP):
        assert "Initialized empty Git repository" in dry_run(github(until_checkout + ending), FETCH).text


def test_with_several_jobs_every_kept_line_names_its_own():
    text = github(job(), "api\tRun tests\t") + github(job(case_text("jest/default")), "web\tRun tests\t")
    decision = dry_run(text, FETCH)
    assert {"pytest", "jest"} <= set(decision.adapters)
    assert {line.partition("\t")[0] for line in decision.text.splitlines() if "[fonn: " not in line} == {"api", "web"}


def test_colour_as_gh_spells_it():
    coloured = case_text("pytest/verbose-colour").replace("\x1b", "^[")
    decision = dry_run(github(job(coloured), "unit tests\tRun tests\t"), FETCH)
    assert "pytest" in decision.adapters
    assert "^[" not in decision.text


def test_a_programs_own_times_stay():
    own = "2026-12-25T09:00:00.1234567Z the oven is warm\n"
    assert own in dry_run(github(job(own * 2 + case_text("pytest/default"))), FETCH).text
    dotnet = github("".join(f"order {n * n} was paid\n" for n in range(99)))
    assert dry_run(dotnet, "dotnet run").replacement is None


def test_under_a_budget_the_failed_step_comes_first_even_if_its_cause_is_far_above_its_end():
    noise = "".join(f"warning: the {word} of part {n} is old\n" for n in range(300) for word in ("name", "unit"))
    cause = "error: the ledger does not balance\n  by 12 cents in account 4400\n"
    routine = "".join(f"uploading chunk {n * n} of the report\n" for n in range(3_000))
    text = github(job(cause + routine).replace("seeded 14 customers\n", noise))
    delivered = dry_run(text, FETCH, budget=2_500).text
    assert cause in delivered
    assert "##[group]Run pytest\n" in delivered
    assert "Complete job name: unit tests" in delivered
    assert "is old" not in delivered


def gitlab(sections, verdict, stamp=""):
    lines, closing = ["\x1b[0KRunning with gitlab-runner 18.2.0 (c24769e8)\x1b[0;m"], ""
    for name, body in sections:
        first, *rest = cleanup.split_lines(body)
        lines += [f"{closing}section_start:1766656800:{name}\r\x1b[0K\x1b[0K\x1b[36;1m{first}\x1b[0;m", *rest]
        closing = f"section_end:1766656809:{name}\r\x1b[0K"
    return "".join(f"{stamp}{line}\n" for line in (*lines, f"{closing}\x1b[31;1m{verdict}"))


SOURCES = (
    "get_sources",
    "Getting source from Git repository\nFetching changes with git depth set to 20...\n"
    "Initialized empty Git repository in /builds/shop/till/.git/\nSkipping Git submodules setup\n",
)
VARIABLES = ("cleanup_file_variables", "Cleaning up project directory and file based variables\n")


@pytest.mark.parametrize("stamp", ["", "2026-12-25T10:00:00.123456Z 01O "])
def test_gitlab(stamp):
    script = (
        "step_script",
        'Executing "step_script" stage of the job script\n$ pytest\n' + case_text("pytest/default"),
    )
    text = gitlab([SOURCES, script, VARIABLES], "ERROR: Job failed: exit code 1", stamp)
    decision = dry_run(text, "glab ci trace 7")
    assert {"pytest", "ci_steps"} <= set(decision.adapters)
    assert "Getting source from Git repository\n[fonn: " in decision.text
    assert "section_" not in decision.text
    assert "2026-12-25T" not in decision.text
    cut = dry_run(text, "glab ci trace 7", budget=2_500).text
    assert "ERROR: Job failed: exit code 1" in cut
    assert "\nE  " in cut or "⏎ E  " in cut


def test_the_gitlab_section_in_which_a_job_died_stays_whole():
    text = gitlab([SOURCES, VARIABLES], "ERROR: Job failed: exit code 128")
    assert "Initialized empty Git repository" in dry_run(text, "glab ci trace 7").text


def test_a_row_with_tabs_loses_the_runners_time_too():
    delivered = dry_run(github(job("FAIL\tshop/till\t0.012s\n")), FETCH).text
    assert "\nFAIL\tshop/till\t0.012s\n" in delivered


def test_text_that_speaks_of_a_gitlab_section_is_no_ci_log():
    text = "expected 'section_start:17:build' in the trace\nbut it ended with section_end:18:build\n"
    assert dry_run(text).replacement is None


def test_the_logs_of_service_containers_are_not_part_of_the_clean_up():
    logs = "Print service container logs: db\n" + "".join(f"LOG: slow query on table {n * n}\n" for n in range(9))
    text = github(job().replace("Cleaning up orphan", f"{logs}Cleaning up orphan"))
    assert logs in dry_run(text, FETCH).text


def test_a_step_that_only_checks_leaves_room_for_the_failures_of_an_earlier_one():
    run = f"{case_text('pytest/default')}##[group]Run test -f passed\n##[endgroup]\n"
    assert "KeyError: 'cake'" in dry_run(github(job(run)), FETCH, budget=3_000).text


def test_the_job_of_a_matrix_that_fails_in_its_own_way_is_told():
    runs = [*[case_text("pytest/default")] * 14, case_text("jest/default")]
    text = "".join(github(job(run), f"test (3.{n}, ubuntu-latest)\tUNKNOWN STEP\t") for n, run in enumerate(runs))
    delivered = dry_run(text, FETCH, budget=10_000).text
    assert "KeyError: 'cake'" in delivered
    assert "Received" in delivered


def test_cancelled_jobs_do_not_crowd_out_the_one_that_failed():
    rows = "".join(f"checked account {n * n}\n" for n in range(200))
    failed = github(job(f"{rows}the ledger has 4412, the bank 4400\n"), "check (0)\tUNKNOWN STEP\t")
    cancelled = f"{SET_UP}##[group]Run pytest\n{rows}##[error]The operation was canceled.\n"
    others = "".join(github(cancelled, f"check ({n})\tUNKNOWN STEP\t") for n in range(1, 30))
    assert "the ledger has 4412" in dry_run(failed + others, FETCH, budget=2_500).text


def test_the_tail_of_a_gitlab_log_still_tells_the_scripts_failures():
    text = gitlab([("step_script", f"Executing\n{case_text('pytest/default')}"), VARIABLES], "ERROR: Job failed")
    tail = text.split("\n", 3)[3]
    assert "KeyError: 'cake'" in dry_run(tail, "glab ci trace 7 | tail -n 300", budget=2_500).text
