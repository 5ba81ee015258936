"""Real Jest and Vitest on generated suites: all that their JSON reports say of a failure reaches the model.

TEST_NODE_TOOLS names a folder in which this folder's package.json has been installed.
"""

import json
import os
import random
import re
import subprocess
from pathlib import Path

import pytest
from support import dry_run, squeezed

pytestmark = pytest.mark.tools

AWKWARD = (
    "✓ looks passed 3ms",
    "PASS src/other.test.js",
    " FAIL  other.test.js > other",
    "● Console",
    "a › b > c",
    "console.log",
    "stdout | a.test.js > b",
    "Tests:       9 passed, 9 total",
    " Test Files  1 passed (1)",
    "⎯⎯⎯⎯⎯⎯[1/2]⎯",
    "at home (12 ms)",
    "  7 | seven;",
    "naïve 日本語 🙂",
    "\"quotes\" and 'more' \\ [x]",
    "tab\there",
    "two\nlines",
    "- Expected",
    "long " * 40,
)
LIBRARY = """
exports.raise = (message) => { throw new Error(message); };
exports.through = (message) => [message].map((text) => exports.raise(text));
"""
BODIES = (
    "throw new Error({message});",
    "library.raise({message});",
    "library.through({message});",
    "expect({message}).toBe('something else');",
    "expect({{ text: {message} }}).toEqual({{ text: 1 }});",
    "console.log({printed}); library.raise({message});",
)
RUNS = {
    "jest": ["jest", "--json", "--outputFile=report.json"],
    "jest-verbose-colour": ["jest", "--json", "--outputFile=report.json", "--verbose", "--colors"],
    **{
        f"vitest-{name}": [
            "vitest",
            "run",
            "--globals",
            f"--reporter={name}",
            "--reporter=json",
            "--outputFile.json=report.json",
        ]
        for name in ("default", "verbose", "dot")
    },
}


def write_suites(folder, chance):
    """Write the project, and return what its failing tests print."""
    messages = [f"cause {n}: " + "\n".join(chance.sample(AWKWARD, chance.randint(1, 3))) for n in range(10)]
    texts, printed = [], []

    def stored(text):
        """Code frames must not echo a fact, or they would hide its loss."""
        texts.append(text)
        return f"texts[{len(texts) - 1}]"

    for file in range(3):
        source = ["const library = require('./library.js');", "const texts = require('./texts.json');"]
        for group in range(3):
            source.append(f"describe({stored(f'group {chance.choice(AWKWARD)} {group}')}, () => {{")
            for number in range(10):
                tag = f"<{file}.{group}.{number}>"
                body = chance.choice(BODIES) if chance.random() < 0.5 else ""
                if "{printed}" in body:
                    printed.append(f"printed by {tag}")
                code = body.format(message=stored(chance.choice(messages)), printed=stored(f"printed by {tag}"))
                source += [f"it({stored(f'{chance.choice(AWKWARD)} {tag}')}, () => {{", code, "});"]
            source.append("});")
        (folder / f"suite{file}.test.js").write_text("\n".join(source))
    (folder / "package.json").write_text('{"name": "generated"}')
    (folder / "library.js").write_text(LIBRARY)
    (folder / "texts.json").write_text(json.dumps(texts))
    return printed


def reported_facts(report):
    """Each failing test's titles, the lines of its message, and its lines in the project."""
    for suite in report["testResults"]:
        for test in suite["assertionResults"]:
            if test["status"] == "failed":
                yield Path(suite["name"]).name
                for title in (*test["ancestorTitles"], test["title"]):
                    yield from title.split("\n")
                for failure in test["failureMessages"]:
                    message, _, stack = without_colour(failure).partition("\n    at ")
                    yield from message.removeprefix("Error: ").split("\n")
                    yield from re.findall(r"(?:suite\d\.test|library)\.js:\d+:", stack)


def without_colour(text):
    return re.sub(r"\x1b\[[0-9;]*m", "", text)


@pytest.mark.parametrize("in_an_agent", [False, True])
@pytest.mark.parametrize("run", RUNS)
def test_every_reported_failure_reaches_the_model(run, in_an_agent, tmp_path):
    printed = write_suites(tmp_path, random.Random(f"{run} {in_an_agent}"))
    environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path)}
    if in_an_agent:
        # Both runners then print less, and without colour.
        environment["CLAUDECODE"] = "1"
    program, *arguments = RUNS[run]
    tools = Path(os.environ["TEST_NODE_TOOLS"]).resolve() / "node_modules"
    output = subprocess.run(
        [tools / ".bin" / program, *arguments],
        cwd=tmp_path,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        timeout=300,
    ).stdout.decode()
    report = json.loads((tmp_path / "report.json").read_text(encoding="utf-8"))
    assert report["numFailedTests"] > 20, output

    decision = dry_run(output, f"npx {program}", exit_code=1)

    facts = {squeezed(fact) for fact in (*reported_facts(report), *printed, f"{report['numFailedTests']} failed")}
    original, delivered = squeezed(without_colour(output)), squeezed(decision.text)
    assert [fact for fact in facts if fact not in original] == [], "the text report lacks what the JSON one has"
    assert [fact for fact in facts if fact not in delivered] == []
    assert program in decision.adapters
    assert len(delivered) < 0.9 * len(original)
