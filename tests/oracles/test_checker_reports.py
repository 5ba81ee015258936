"""Real tsc, ESLint and cargo on generated projects: every diagnostic in their own reports reaches the model.

TEST_NODE_TOOLS names a folder in which this folder's package.json has been installed.
"""

import json
import os
import random
import re
import subprocess
from pathlib import Path

import pytest
from support import dry_run, missing_from, places_listed_in

pytestmark = pytest.mark.tools

# rustup looks for its toolchains under the home folder, which each test replaces.
RUSTUP_HOME = os.environ.get("RUSTUP_HOME") or str(Path.home() / ".rustup")
AWKWARD = (
    "a.ts(1,2): error TS1005: fake",
    "Found 3 errors in 2 files.",
    "three   spaces ....",
    "naïve 日本語",
    "test other ... ok",
    "; 2 in x.ts: 4 5, lines 4-5]",
)
TSC_REPORT = """
const ts = require(process.argv[1]);
const program = ts.createProgram(process.argv.slice(2), { strict: true, lib: ["lib.es5.d.ts"], types: [] });
console.log(JSON.stringify(ts.getPreEmitDiagnostics(program).map((one) => ({
  file: one.file.fileName, code: one.code, ...one.file.getLineAndCharacterOfPosition(one.start),
  message: ts.flattenDiagnosticMessageText(one.messageText, "\\n"),
}))));
"""


def run(folder, *command, stderr=subprocess.STDOUT):
    env = os.environ | {"RUSTUP_HOME": RUSTUP_HOME}
    return subprocess.run(
        command, cwd=folder, env=env, stdout=subprocess.PIPE, stderr=stderr, encoding="utf-8", timeout=300
    ).stdout


def node_package(name):
    return Path(os.environ["TEST_NODE_TOOLS"]).resolve() / "node_modules" / name


def statements(chance, templates, count):
    for number in range(count):
        text = json.dumps(chance.choice(AWKWARD), ensure_ascii=False)
        yield chance.choice(templates).format(n=number, few=chance.randrange(3), text=text) + "\n"


def delivered(output, adapter):
    decision = dry_run(output, "./check.sh", exit_code=1)
    assert adapter in decision.adapters
    return decision.text


def assert_holds(text, facts):
    assert len(facts) > 20
    assert missing_from(text, facts) == []


@pytest.mark.parametrize(("pretty", "place"), [("false", "{}({},{})"), ("true", "{}:{}:{}")])
def test_tsc(tmp_path, pretty, place):
    chance = random.Random(pretty)
    templates = (
        "export const a{n}: 1 = {text};",
        "export const b{n} = item.price{few};",
        "export const c{n}: {{ inner: {{ id: number }} }} = nested;",
        "export const d{n}: {{ id: number }} = {{\n}};",
    )
    files = ["b c.ts", *(f"part{number}.ts" for number in range(5))]
    for file in files:
        opening = 'const item = { cost: 1 }, nested = { inner: { id: "" } };\n'
        (tmp_path / file).write_text(opening + "".join(statements(chance, templates, 10)), encoding="utf-8")
    (tmp_path / "tsconfig.json").write_text('{"compilerOptions": {"strict": true, "lib": ["es5"], "types": []}}')
    typescript = node_package("typescript")
    facts = []
    for one in json.loads(run(tmp_path, "node", "-e", TSC_REPORT, typescript, *files)):
        facts += [place.format(one["file"], one["line"] + 1, one["character"] + 1), f"TS{one['code']}"]
        facts += one["message"].split("\n")
    output = run(tmp_path, "node", typescript / "bin" / "tsc", "--noEmit", "--pretty", pretty)
    assert_holds(delivered(output, "tsc"), facts)


@pytest.mark.parametrize("colour", ["--color", "--no-color"])
def test_eslint(tmp_path, colour):
    chance = random.Random(colour)
    templates = ("missing{few}();", "if (1 == {n}) {{}}", "var spare{few};", "void {{ {text}: 1, {text}: 2 }};")
    for file in ("a.js", "b c.js"):
        (tmp_path / file).write_text("".join(statements(chance, templates, 30)), encoding="utf-8")
    rules = {"no-undef": 2, "eqeqeq": 2, "no-dupe-keys": 2, "no-var": 1, "no-empty": 1}
    (tmp_path / "eslint.config.mjs").write_text(f"export default [{json.dumps({'rules': rules})}];")
    eslint = ("node", node_package("eslint") / "bin" / "eslint.js", "a.js", "b c.js")
    report = json.loads(run(tmp_path, *eslint, "--format", "json"))
    text = delivered(run(tmp_path, *eslint, colour), "eslint")
    for file in report:
        assert_holds(text, [fact for one in file["messages"] for fact in (one["ruleId"], one["message"].rstrip("."))])
        # A location counts only under its own file's name.
        section = text.partition(file["filePath"] + "\n")[2].partition("\n\n")[0]
        told = set(re.findall(r"(?m)^ +(\d+:\d+) ", section))
        listed = (place for line in text.splitlines() for place in places_listed_in(line))
        told |= {place.removeprefix(file["filePath"] + ":") for place in listed if place.startswith(file["filePath"])}
        assert told == {"{line}:{column}".format(**one) for one in file["messages"]}


@pytest.mark.parametrize("style", ["human", "short"])
def test_cargo(tmp_path, style):
    templates = (
        "pub fn a{n}(item: Item) -> u8 {{ item.price{few} }}",
        "pub fn b{n}() -> u8 {{ {text} }}",
        "pub fn c{n}() {{ let spare{few} = 1; }}",
        "pub fn d{n}() {{ old() }}",
        "compile_error!({text});",
    )
    opening = 'pub struct Item { pub cost: u8 }\n#[deprecated(note = "warning: --> x")]\npub fn old() {}\n'
    (tmp_path / "lib.rs").write_text(opening + "".join(statements(random.Random(style), templates, 40)), "utf-8")
    (tmp_path / "Cargo.toml").write_text('[package]\nname = "till"\nversion = "0.1.0"\n[lib]\npath = "lib.rs"\n')
    check = ("cargo", "check", "--offline", "--message-format")
    facts = []
    for line in run(tmp_path, *check, "json", stderr=subprocess.DEVNULL).splitlines():
        one = json.loads(line).get("message", {})
        for span in (span for span in one.get("spans", ()) if span["is_primary"]):
            facts += [one["message"], "{file_name}:{line_start}:{column_start}".format(**span), span["label"] or ""]
    assert_holds(delivered(run(tmp_path, *check, style), "cargo"), facts)
