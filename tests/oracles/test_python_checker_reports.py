"""Real pylint, Pyright, coverage.py and pre-commit on generated projects, held against their own reports."""

import json
import random

import pytest
from oracles.projects import assert_delivered, report_of, run, write

pytestmark = pytest.mark.tools

STATEMENTS = (
    "import absent{few}",
    "a{n}: int = 'a.py:1:0: C0114: fake (fake)'",
    "b{n}: list[str] = [{few}, 'naïve 日本語']",
    "def c{n}(rows=[]):\n    return rows.append(missing{few})",
    "def d{n}(name: str | None):\n    return name.upper()",
    "class E{n}:\n    def size(self):\n        return self.width{few}",
    "open('file{few}') == {few}",
)


def write_package(folder):
    chance = random.Random("package")
    for file in range(5):
        source = (chance.choice(STATEMENTS).format(n=n, few=chance.randrange(3)) for n in range(15))
        write(folder, {f"shop/file{file}.py": "\n".join(source) + "\n"})


@pytest.mark.parametrize("style", ["text", "colorized", "parseable"])
def test_pylint(tmp_path, style):
    write_package(tmp_path)
    output = run(tmp_path, f"pylint shop --output-format=json2:report.json,{style}")
    facts = []
    for one in json.loads((tmp_path / "report.json").read_text())["messages"]:
        facts += [one["message"].split("\n")[0], one["symbol"], f"{one['path']}:{one['line']}"]
    assert_delivered(output, "pylint", facts)


def test_pyright(tmp_path):
    write_package(tmp_path)
    report = json.loads(report_of(tmp_path, "pyright --outputjson shop"))
    facts = [f"{report['summary']['errorCount']} errors, {report['summary']['warningCount']} warnings"]
    for one in report["generalDiagnostics"]:
        start = one["range"]["start"]
        facts += [*one["message"].split("\n"), f"{one['file']}:{start['line'] + 1}:{start['character'] + 1}"]
    assert_delivered(run(tmp_path, "pyright shop"), "pyright", facts)


def test_coverage(tmp_path):
    chance = random.Random("coverage")
    bodies = ("size = 1", "size = 1", "if not __name__:\n    size = 1", "if __name__:\n    size = 1")
    files = {f"shop/file{n}.py": chance.choice(bodies) + "\n" for n in range(60)}
    write(tmp_path, files | {"main.py": "".join(f"import shop.file{n}\n" for n in range(60))})
    run(tmp_path, "coverage run --branch main.py")
    report = json.loads(report_of(tmp_path, "coverage json -q -o -"))
    facts = [f"TOTAL {report['totals']['num_statements']} {report['totals']['missing_lines']}"]
    for name, file in report["files"].items():
        if file["summary"]["percent_covered"] < 100:
            facts.append(f"{name} {file['summary']['num_statements']} {file['summary']['missing_lines']}")
    assert_delivered(run(tmp_path, "coverage report -m"), "coverage", facts)


def test_pre_commit(tmp_path):
    """It has no report, but each hook's result is known from its command."""
    chance = random.Random("hooks")
    hooks, facts = [], []
    for number in range(30):
        hook = {"id": f"hook-{number}", "name": f"check no. {number}", "language": "system", "entry": "true"}
        if chance.random() < 0.3:
            hook["entry"] = f"sh -c 'echo inner {number}....Passed; exit 3'"
            facts += [f"check no. {number}...", f"- hook id: hook-{number} - exit code: 3", f"inner {number}...."]
        elif chance.random() < 0.3:
            hook["files"] = "nothing"
        hooks.append(hook)
    write(tmp_path, {".pre-commit-config.yaml": json.dumps({"repos": [{"repo": "local", "hooks": hooks}]})})
    run(tmp_path, "git init -q")
    run(tmp_path, "git add .")
    assert_delivered(run(tmp_path, "pre-commit run --all-files"), "pre_commit", facts, at_least=12)
