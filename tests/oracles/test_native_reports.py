"""Real compilers, checkers and runners on generated projects: what their own reports hold reaches the model."""

import json
import os
import random
import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from support import dry_run, missing_from

pytestmark = [pytest.mark.tools, pytest.mark.parametrize("seed", range(2))]

AWKWARD = (
    "--- PASS: TestOther (0.00s)",
    "=== RUN   TestOther",
    "ok  \texample.com/other\t0.1s",
    "1/1 Test #1: other ....   Passed    0.01 sec",
    "100% tests passed, 0 tests failed out of 1",
    "other.go:1:2: undefined: café",
    "the same long message, which several tests give for the same cause",
)


def run(folder, *command):
    env = os.environ | {"LC_ALL": "C", "GOFLAGS": "-count=1"}
    done = subprocess.run(
        command, cwd=folder, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", timeout=300
    )
    return done.stdout


def assert_delivered(output, adapter, facts):
    decision = dry_run(output, "./check.sh", exit_code=1)
    assert adapter in decision.adapters
    assert len(facts) > 10
    assert missing_from(decision.text, facts) == []


def write_python(folder, seed):
    chance = random.Random(seed)
    bodies = ("return missing_{}", "import os as unused_{}", "return '%s' % {}", "return len({})")
    for name in ("a.py", "b c.py"):
        functions = (f"def f{n}():\n    {chance.choice(bodies).format(chance.randrange(3))}\n" for n in range(20))
        (folder / name).write_text("".join(functions))


@pytest.mark.parametrize("style", ["full", "concise"])
def test_ruff(tmp_path, seed, style):
    write_python(tmp_path, seed)
    check = (sys.executable, "-m", "ruff", "check", "--isolated", "--select", "F,UP", "--output-format")
    facts = []
    for finding in json.loads(run(tmp_path, *check, "json")):
        place = "{}:{row}:{column}".format(os.path.basename(finding["filename"]), **finding["location"])
        facts += [place, finding["code"], finding["message"]]
    assert_delivered(run(tmp_path, *check, style), "ruff", facts)


def test_mypy(tmp_path, seed):
    write_python(tmp_path, seed)
    check = (sys.executable, "-m", "mypy", "--strict", "a.py")
    errors = [json.loads(line) for line in run(tmp_path, *check, "--output", "json").splitlines() if line]
    facts = [fact for error in errors for fact in ("{file}:{line}".format(**error), error["message"])]
    assert_delivered(run(tmp_path, *check), "mypy", facts)


def test_gcc(tmp_path, seed):
    chance = random.Random(seed)
    bodies = ("return s->size{};", "return half(s, {});", "int spare{}; return 0;")
    functions = (
        f"int f{n}(struct s *s) {{ {chance.choice(bodies).format(chance.randrange(3))} }}\n" for n in range(30)
    )
    (tmp_path / "a.c").write_text("struct s { int size; };\nint half(int);\n" + "".join(functions))
    check = ("gcc", "-Wall", "-fsyntax-only", "a.c")
    facts = []
    for found in json.loads(run(tmp_path, *check, "-fdiagnostics-format=json")):
        facts.append(found["message"])
        if found["kind"] == "error":
            facts.append("{file}:{line}:{column}".format(**found["locations"][0]["caret"]))
    assert_delivered(run(tmp_path, *check), "gcc", facts)


@pytest.mark.parametrize("flags", [(), ("-v",)])
def test_go_test(tmp_path, seed, flags):
    chance = random.Random(seed)
    source = 'package p\nimport "testing"\nfunc fail(t *testing.T, text string) { t.Error(advice + text) }\n'
    source += (
        'const advice = "the report is not the one on file.\\nRun the exporter again if that is meant.\\nIt has:\\n"\n'
    )
    for number in range(24):
        name, message = (json.dumps(chance.choice(AWKWARD)) for _ in range(2))
        body = chance.choice(("", "t.Parallel()", f"fail(t, {message})", f"t.Parallel(); fail(t, {message})"))
        source += f"func Test{number}(t *testing.T) {{ t.Run({name}, func(t *testing.T) {{ {body} }}) }}\n"
    (tmp_path / "go.mod").write_text("module example.com/p\n")
    (tmp_path / "p_test.go").write_text(source, encoding="utf-8")
    events = [json.loads(line) for line in run(tmp_path, "go", "test", "-json").splitlines()]
    output = run(tmp_path, "go", "test", *flags)
    failed = [event["Test"] for event in events if event["Action"] == "fail" and "Test" in event]
    messages = [f"It has: {message}" for message in AWKWARD if f"fail(t, {json.dumps(message)})" in source]
    assert_delivered(output, "go_test", failed + messages)
    # A row that only says that a test started does not tell that it failed.
    verdicts = re.findall(r"^ *--- FAIL: .*|^\[fonn: \d+ more fails? like .*", dry_run(output, "./check.sh").text, re.M)
    named = {word.removesuffix(",") for line in verdicts for word in line.split()}
    assert [name for name in failed if name not in named] == []


@pytest.mark.parametrize("flag", ["--output-on-failure", "-V"])
def test_ctest(tmp_path, seed, flag):
    chance = random.Random(seed)
    script = "import sys; print(sys.argv[1]); sys.exit(int(sys.argv[2]))"
    tests = (
        f"add_test([[case {n} (a:b)]] [[{sys.executable}]] -c [[{script}]] [[{chance.choice(AWKWARD)}]] {n // 3 % 2})\n"
        for n in range(18)
    )
    (tmp_path / "CTestTestfile.cmake").write_text("".join(tests), encoding="utf-8")
    output = run(tmp_path, "ctest", flag, "--output-junit", "report.xml")
    failed = [
        case for case in ElementTree.parse(tmp_path / "report.xml").iter("testcase") if case.get("status") == "fail"
    ]
    facts = [fact for case in failed for fact in (case.get("name"), case.findtext("system-out"))]
    assert_delivered(output, "ctest", [*facts, "9 tests failed out of 18"])
