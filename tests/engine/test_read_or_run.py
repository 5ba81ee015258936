"""Beside a read, a run folds and the read stays exact."""

import difflib
import random

import pytest
from support import all_cases, case_text, dry_run

from fonn.shell.intent import read_intent

VERBOSE = case_text("pytest/green")
QUIET = case_text("pytest/one-cause-short")
JEST = case_text("jest/default")
REDRAWN = "".join(f"\rrow {number} of 99" for number in range(100)) + "\n"
NOTES = "Bake at 180.\nCool for an hour.\n"
CODE = 'def heat():\n    """In degrees."""\n    return 180\n'


def patch_of(text):
    old = [f"{line}\n" for line in text.split("\n")[:-1]]
    hunks = difflib.unified_diff(old, [*old, "one more\n"], "a/run.txt", "b/run.txt", n=len(old))
    return "diff --git a/run.txt b/run.txt\nindex a934daf..61596f5 100644\n" + "".join(hunks)


def numbered(text, form):
    return "".join(form.format(number) + line + "\n" for number, line in enumerate(text.split("\n")[:-1], 1))


def body_of(text, command, **known):
    decision = dry_run(text, command, **known)
    return text if decision.body is None else decision.body


@pytest.mark.parametrize(
    ("command", "before", "run", "after"),
    [
        ("cat notes.txt && pytest -vv", NOTES, VERBOSE, ""),
        ("cat expected.txt; pytest -vv", VERBOSE, VERBOSE, ""),
        ("pytest -vv; cat expected.txt", "", VERBOSE, VERBOSE),
        ("pytest -vv; curl -s localhost:8000", "", VERBOSE, NOTES),
        ("sed -n 1,500p notes.txt && pytest -vv", NOTES, VERBOSE, ""),
        ("head -2 notes.txt && pytest -q", NOTES, QUIET, ""),
        ("pytest -q; tail -n 2 notes.txt", "", QUIET, NOTES),
        ("./render && head -n 2 old.log", "", REDRAWN, REDRAWN + NOTES.partition("\n")[2]),
        ("cat oven.py && pytest -q", CODE, QUIET, ""),
        ("cat src/cart.js && npx jest", "export const cart = [];\n", JEST, ""),
        ("npx jest; cat src/cart.js", "", JEST, "export const cart = [];\n"),
        ("cat notes.txt; echo ---; make test", NOTES + "---\n", JEST, ""),
        ("cat a; echo ==; ./ci.sh; echo ==; cat b", JEST + "==\n", JEST, "==\n" + JEST),
        ("pwd && git diff && npx jest", "/home/dev/shop\n" + patch_of(JEST), JEST, ""),
        ("npx jest 2>&1 | tail -300; git diff", "", JEST, patch_of(JEST)),
        ("grep -n Bake notes.txt && npx jest", "1:Bake at 180.\n", JEST, ""),
        ("nl -ba notes.txt | sed -n 1,90p; npx jest", numbered(NOTES, "{:6}\t"), JEST, ""),
        ("git status -s; git diff; pytest -q; head -2 notes.txt", " M run.txt\n" + patch_of(QUIET), QUIET, NOTES),
    ],
    ids=lambda value: value if "\n" not in value else "",
)
def test_a_run_beside_a_read_folds(command, before, run, after):
    body = body_of(before + run + after, command)
    assert body.startswith(before)
    assert body.endswith(after)
    assert len(body) - len(before) - len(after) < 0.8 * len(run)


@pytest.mark.parametrize(
    ("command", "text"),
    [
        ("grep -tjson PASSED old.log; make test", VERBOSE),
        ("cat old.log || pytest", NOTES + VERBOSE),
        ("cat old.log && test -f oven.py && pytest", NOTES + VERBOSE),
        ("cat old.log; if [ -d tests ]; then pytest; fi", NOTES + VERBOSE),
        ("cat gone old.log && pytest", "cat: gone: No such file or directory\n" + VERBOSE),
        ("cat old.log; pytest", NOTES + VERBOSE + "bash: line 1: pytest: command not found\n"),
        ("cat old.log; python -m pytest", NOTES + VERBOSE + "/usr/bin/python: No module named pytest\n"),
        ("cat old.log; uv run pytest", NOTES + VERBOSE + "  × No solution found when resolving dependencies:\n"),
        ("cat old.log; pdm run pytest", NOTES + VERBOSE + "[PdmUsageError]: Command 'pytest' is not found\n"),
        ("cat old.log; pytest", VERBOSE + case_text("pytest/quoted-runs")),
        ("cat old.log; pytest 2>/dev/null", VERBOSE),
        ("cat old.log; pytest >/dev/null", NOTES + VERBOSE),
        ("pytest; cat old.log", "bash: line 1: pytest: command not found\n" + VERBOSE),
        ("cat old.log && make test", NOTES + VERBOSE),
        ("cat old.log && npx eslint .", case_text("eslint/stylish")),
        ("cat old.log && pytest -q", case_text("pytest/head") + QUIET),
        ("pytest -v | head -75; cat old.log", case_text("pytest/head") + QUIET),
        ("timeout 5 pytest -v; cat old.log", case_text("pytest/head") + QUIET),
        ("pytest -v & cat old.log", VERBOSE + VERBOSE),
        ("for f in a b; do cat $f; pytest; done", NOTES + VERBOSE),
        ("cat old.log; echo ---; npx jest --silent", "---\n" + JEST + "---\n"),
        ("cat sample.py && make test", f'SAMPLE = """\n{VERBOSE}"""\n'),
        ('old=$(cat old.log); echo "$old"; make test', VERBOSE),
        ("pytest >> old.log; cat old.log", VERBOSE),
        ("pytest > log 2>&1; cd docs; cat log", VERBOSE),
        ("pytest > log 2>&1; cp old.log log; cat log", VERBOSE),
        ("pytest > log 2>&1; cat old.log >> log; cat log", VERBOSE),
        ("pytest > log 2>&1; grep -A99 PASSED log", VERBOSE),
        ("cat old.log > log; tail -99 log", VERBOSE),
    ],
    ids=lambda value: value if "\n" not in value else "",
)
def test_a_run_that_could_be_the_thing_read_is_left(command, text):
    assert body_of(text, command) == text


@pytest.mark.parametrize(
    "command",
    [
        "pytest -vv > /tmp/out.log 2>&1; tail -200 /tmp/out.log",
        "pytest -vv &> out.log; echo $?; cat ./out.log",
        "pytest -vv 2>&1 | tee out.log >/dev/null; sed -n 1,300p out.log",
        "ruff check > log; pytest -vv >> log; cat log | tail -n 99",
        "(cd app && pytest -vv) > /tmp/log 2>&1; cd /; head -300 /tmp/log",
        "nohup pytest -vv > log 2>&1 & sleep 9; cat log",
        "python - <<'E'\ns = open('a.py').read()\nopen('a.py', 'w').write(s.replace('print(x)', ''))\nE\npytest",
        "python3 - <<'E'\np.write_text(p.read_text() + '''\nprint(y)''')  # it's short\nprint('ok')\nE\npytest",
        "node -e \"fs.writeFileSync('a', fs.readFileSync('a', 'utf8').trim())\" && pytest",
        "perl -pi -e 's/180/220/' oven.py && pytest",
    ],
)
def test_a_runs_own_log_and_a_silent_edit_are_no_reads(command):
    assert body_of(VERBOSE, command) == body_of(VERBOSE, "pytest") != VERBOSE


@pytest.mark.parametrize(
    "shows",
    [
        "x = 1 #it's\nprint(s)",
        "print(s)",
        "print(f'{s}')",
        "sys.stdout.write(s)",
        "open('/dev/stdout', 'w').write(s)",
        "sys.exit(s)",
    ],
)
def test_a_script_that_edits_and_shows_is_a_read(shows):
    assert read_intent(f"python - <<'E'\ns = open('a').read()\nopen('b', 'w').write(s)\n{shows}\nE").read


@pytest.mark.parametrize("totals", ["1 xfailed", "1 xpassed", "1 warning", "3 deselected", "no tests ran"])
def test_a_run_ends_at_its_own_totals_whatever_they_count(totals):
    banner, _, log = VERBOSE.partition("\n")
    assert body_of(f"{banner}\n=== {totals} in 0.01s ===\n{log}", "pytest -vv; cat old.log").endswith(log)


def test_the_budget_cuts_only_the_run():
    read = "".join(f"row {number} of the notes\n" for number in range(100))
    body = body_of(read + case_text("pytest/default"), "cat notes.txt && pytest", budget=5_000)
    assert body.startswith(read)
    assert len(body) <= 5_000


def reads_of(text):
    """Each way to read this text: the command, and what it prints."""
    count = text.count("\n")
    return [
        ("cat saved.txt", text),
        ("git show HEAD:saved.txt", text),
        (f"head -n {count} saved.txt", text),
        (f"tail -{count + 40} saved.txt", text),
        (f"sed -n '1,{count + 3}p' saved.txt", text),
        ("grep -n '' saved.txt", numbered(text, "{}:")),
        ("cat -n saved.txt", numbered(text, "{:6}\t")),
        ("git diff", patch_of(text)),
        ("cat sample.py", f'SAMPLE = """\n{text}"""\n'),
        ("echo '>>>'; cat saved.txt; echo '<<<'", f">>>\n{text}<<<\n"),
    ]


CASES = [case for case in all_cases() if case.text.endswith("\n")]
RUNS = [case for case in CASES if not case.decoy and not read_intent(case.command).may_contain_read]


@pytest.mark.parametrize("case", CASES, ids=str)
def test_no_golden_text_changes_when_it_is_read_beside_a_run(case):
    chance = random.Random(str(case))
    of_the_same_tool = [run for run in RUNS if run.adapter == case.adapter] or RUNS
    for reading, read in chance.sample(reads_of(case.text), 4):
        run = chance.choice(chance.choice([RUNS, of_the_same_tool, of_the_same_tool]))
        known = {"level": chance.choice(["standard", "similar"]), "budget": chance.choice([None, len(read) + 2_500])}
        if chance.random() < 0.5:
            command = f"{reading}; {run.command}"
            assert body_of(read + run.text, command, **known).startswith(read), (command, str(run))
        else:
            command = f"{run.command}\n{reading}"
            assert body_of(run.text + read, command, **known).endswith(read), (command, str(run))
