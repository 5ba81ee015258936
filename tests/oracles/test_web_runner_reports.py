"""Real Playwright, Bun and Deno on generated suites: all that their reports say of a failure reaches the model."""

import json
import random
import re
import shutil
from xml.etree import ElementTree

import pytest
from oracles.projects import assert_delivered, node_modules, run, without_colour, write

pytestmark = pytest.mark.tools

AWKWARD = (
    "(pass) looks passed",
    "other ... ok (3ms)",
    "  ✓  1 a.spec.js:1:1 › other (3ms)",
    "1) a.spec.js:1:1 › other",
    "Retry #1",
    "Call log:",
    "3 passed (1.0s)",
    "ok | 9 passed | 0 failed (1ms)",
    "a > b › c => d",
    "naïve 日本語 🙂",
    "\"quotes\" and 'more' \\ [x]",
    "long " * 30,
)
BODIES = ("throw new Error({});", "raise({});", "through({});")
HELPERS = """
export const raise = (message) => { throw new Error(message); };
export const through = (message) => { [message].forEach((text) => raise(text)); };
"""


def write_suites(folder, chance, opening, tests_per_file):
    """Names and messages come from another file, so that no code frame can echo them. Returns what is printed."""
    messages = [f"cause {n}: " + "\n".join(chance.sample(AWKWARD, chance.randint(1, 2))) for n in range(4)]
    texts, printed = [], []

    def stored(text):
        texts.append(text)
        return f"texts[{len(texts) - 1}]"

    for file in range(2):
        source = [opening, "import { raise, through, texts } from './helpers.js';"]
        for number in range(tests_per_file):
            tag = f"no.{file}.{number}."
            body = ""
            if chance.random() < 0.1:
                printed.append(f"printed by {tag}")
                body += f"console.log({stored(printed[-1])});"
            if chance.random() < 0.5:
                body += chance.choice(BODIES).format(stored(chance.choice(messages)))
            source += [f"test({stored(f'{tag} {chance.choice(AWKWARD).strip()}')}, () => {{", body, "});"]
        write(folder, {f"suite{file}.test.js": "\n".join(source)})
    helpers = f"{HELPERS}{chr(10) * 5}export const texts = {json.dumps(texts)};\n"
    write(folder, {"helpers.js": helpers, "package.json": '{"type": "module"}'})
    return printed


def places(stack):
    return re.findall(r"(?:suite\d\.test|helpers|page\.test)\.js:\d+:", stack)


def junit_facts(report):
    failed = [test for test in ElementTree.parse(report).iter("testcase") if test.find("failure") is not None]
    for test in failed:
        failure = test.find("failure")
        yield test.get("name")
        yield from failure.get("message", "").removeprefix("Uncaught ").split("\n")
        yield from places(failure.text or "")
    yield f"{len(failed)} fail"


@pytest.mark.parametrize("env", [{}, {"CLAUDECODE": "1"}, {"FORCE_COLOR": "1"}], ids=str)
def test_bun(tmp_path, env):
    printed = write_suites(tmp_path, random.Random(f"bun {env}"), "import { test } from 'bun:test';", 40)
    output = run(tmp_path, "bun test --reporter=junit --reporter-outfile=report.xml", env=env)
    assert_delivered(output, "bun", [*junit_facts(tmp_path / "report.xml"), *printed])


@pytest.mark.parametrize("flag", ["", "--parallel"])
def test_deno(tmp_path, flag):
    printed = write_suites(tmp_path, random.Random(f"deno {flag}"), "const test = Deno.test;", 40)
    output = run(tmp_path, f"deno test --no-check --no-remote --junit-path=report.xml {flag}")
    assert_delivered(output, "deno", [*junit_facts(tmp_path / "report.xml"), *printed])


def playwright_facts(suite):
    """Of each attempt, its message, its places, and every step of its call log that is not a pause."""
    for spec in suite.get("specs", ()):
        for test in spec["tests"]:
            for error in (error for result in test["results"] for error in result["errors"]):
                yield f"[{test['projectName']}] › {spec['file']}:{spec['line']}:{spec['column']} › {spec['title']}"
                for line in without_colour(error["message"]).split("\n"):
                    if line.startswith("    at "):
                        yield from places(line)
                    elif not re.match(r"[ >\d]+\|| +- (?:waiting \d+ms|retrying )", line):
                        yield re.sub(r"^ +(?:- |\d+ × )", "", line)
    for inner in suite.get("suites", ()):
        yield from playwright_facts(inner)


def run_playwright(folder, reporter, **config):
    (folder / "node_modules").symlink_to(node_modules())
    config |= {"retries": 1, "workers": 2, "reporter": [[reporter], ["json", {"outputFile": "report.json"}]]}
    write(folder, {"playwright.config.js": f"export default {json.dumps(config)};"})
    output = run(folder, "playwright test")
    report = json.loads((folder / "report.json").read_text(encoding="utf-8"))
    return output, [*playwright_facts(report), f"{report['stats']['unexpected']} failed"]


@pytest.mark.parametrize("reporter", ["list", "line"])
def test_playwright(tmp_path, reporter):
    # Each failure costs a new worker process, so there are few.
    printed = write_suites(tmp_path, random.Random(reporter), "import { test } from '@playwright/test';", 4)
    output, facts = run_playwright(tmp_path, reporter, projects=[{"name": "wide"}, {"name": "narrow"}])
    assert_delivered(output, "playwright", [*facts, *printed], at_least=12)


def test_playwrights_call_logs(tmp_path):
    page = "<button id=off disabled>a</button><button id=under>b</button><div style='position:fixed;inset:0'></div>"
    source = "import { test } from '@playwright/test';\n"
    for button in ("off", "under"):
        source += f"test('clicks {button}', async ({{ page }}) => {{\n"
        source += (
            f"  await page.goto(new URL('page.html', import.meta.url).href);\n  await page.click('#{button}');\n}});\n"
        )
    write(tmp_path, {"page.html": page, "page.test.js": source, "package.json": '{"type": "module"}'})
    use = {"actionTimeout": 3000, "launchOptions": {"executablePath": shutil.which("chromium")}}
    output, facts = run_playwright(tmp_path, "dot", projects=[{"name": "chromium"}], use=use, timeout=120_000)
    assert "intercepts pointer events" in assert_delivered(output, "playwright", facts, at_least=10)
