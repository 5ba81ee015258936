"""Real bundlers and linters on generated projects: every message and place in their reports reaches the model."""

import json
import random

import pytest
from oracles.projects import assert_delivered, node_modules, report_of, run, without_colour, write

pytestmark = pytest.mark.tools

LINTED = (
    "export const a{n} = (x) => x == {few};",
    "function unused{n}() {{ debugger; }}",
    "let once{n} = 'Found 3 errors.'; console.log(once{n});",
    "export const b{n} = {{ key{few}: 1,\n key{few}: 2 }};",
    "export const c{n} = (naïve) => '日本語 ━━━' + naïve + '!';",
    "export function d{n}(used, spare{few}) {{ return used; }}",
)
STYLED = (
    ".a{n} {{ width: (10px / {few}); }}",
    ".b{n} {{ color: darken(#336699, {few}%); }}",
    '@warn "Grid {few} is going away.";',
    ".c{n} {{ width: percentage(0.{few}); }}",
)
SASS_REPORT = """
const found = [];
const warn = (message, { stack }) => found.push({ message, stack });
require(process.argv[2]).compile("main.scss", { verbose: true, logger: { warn } });
console.log(JSON.stringify(found));
"""


def generated(seed, templates, pattern, files=4, statements=12):
    chance = random.Random(seed)
    return {
        pattern.format(file): "".join(
            chance.choice(templates).format(n=n, few=chance.randint(1, 3)) + "\n" for n in range(statements)
        )
        for file in range(files)
    }


@pytest.mark.parametrize("colours", ["off", "force"])
def test_biome(tmp_path, colours):
    write(tmp_path, generated(colours, LINTED, "src/file{}.js"))
    command = "biome lint --max-diagnostics=none src"
    facts = []
    for one in json.loads(report_of(tmp_path, f"{command} --reporter=rdjson"))["diagnostics"]:
        start = one["location"]["range"]["start"]
        facts += [one["message"], one["code"]["value"], f"{one['location']['path']}:{start['line']}:{start['column']}"]
    output = run(tmp_path, f"{command} --colors={colours}")
    assert_delivered(output, "biome", facts)


@pytest.mark.parametrize("env", [{}, {"CLAUDECODE": "1"}, {"FORCE_COLOR": "1"}], ids=str)
def test_oxlint(tmp_path, env):
    write(tmp_path, generated(str(env), LINTED, "src/file{}.js"))
    command = "oxlint -D eqeqeq -W prefer-template src"
    output = run(tmp_path, command, env=env)
    plain = without_colour(output)
    facts = []
    for one in json.loads(report_of(tmp_path, f"{command} -f json"))["diagnostics"]:
        # The report does not say which of a finding's labels the text gives as its place.
        places = [f"{one['filename']}:{label['span']['line']}:{label['span']['column']}" for label in one["labels"]]
        facts += [one["message"], one["code"], one.get("help", ""), next(place for place in places if place in plain)]
    assert_delivered(output, "oxlint", facts)


def test_sass(tmp_path):
    files = generated("ours", STYLED, "ours{}.scss", files=2) | generated(
        "theirs", STYLED, "node_modules/theirs{}.scss"
    )
    uses = "".join(f'@use "{name}";\n' for name in files)
    write(tmp_path, files | {"main.scss": uses, "report.cjs": SASS_REPORT})
    facts = []
    for one in json.loads(report_of(tmp_path, f"node report.cjs {node_modules() / 'sass'}")):
        if one["stack"].startswith("node_modules"):
            facts.append(one["message"].split("\n")[0])
        else:
            facts += [*one["message"].split("\n"), " ".join(one["stack"].split()[:2])]
    assert_delivered(run(tmp_path, "sass --verbose main.scss main.css"), "sass", facts)


def test_webpack(tmp_path):
    statements = ("import a{n} from 'absent-{few}'; a{n}();", "import {{ no{few} as b{n} }} from './kit.js'; b{n}();")
    files = generated("webpack", statements, "src/file{}.js", files=8, statements=3)
    index = "".join(f"import './{name.removeprefix('src/')}';\n" for name in files) + "import './broken.js';"
    write(
        tmp_path, files | {"src/index.js": index, "src/kit.js": "export const yes = 1;", "src/broken.js": "let = = 1"}
    )
    report = json.loads(report_of(tmp_path, "webpack --mode development --json"))
    facts = [f"{report['errorsCount']} errors and {report['warningsCount']} warnings"]
    for one in (*report["errors"], *report["warnings"]):
        facts += [one["message"].split("\n")[0], f"{one['moduleName']} {one['loc']}"]
    assert_delivered(run(tmp_path, "webpack --mode development"), "webpack", facts)


def test_vite_names_the_largest_files_that_it_wrote(tmp_path):
    sizes = random.Random("vite").sample(range(1, 300), 30)
    pages = {f"page{n}.js": f"export default '{'x' * size * 1000}';" for n, size in enumerate([*sizes, 600, 700])}
    imports = ", ".join(f"() => import('./{name}')" for name in pages)
    write(tmp_path, pages | {"index.html": f"<script type=module>window.pages = [{imports}]</script>"})
    output = run(tmp_path, "vite build")
    written = sorted((tmp_path / "dist" / "assets").iterdir(), key=lambda path: path.stat().st_size)
    facts = [*(path.name for path in written[-3:]), "Some chunks are larger than 500 kB", "built in"]
    assert_delivered(output, "vite_build", facts, at_least=5)


def test_jests_coverage_table(tmp_path):
    chance = random.Random("coverage")
    bodies = ("module.exports = 1;", "module.exports = 1;", "if (process.env.NEVER) {\n  throw 1;\n}")
    files = {f"src/d{n % 5}/file{n}.js": chance.choice(bodies) for n in range(60)}
    test = "test('loads', () => {" + "".join(f"require('./{name}');" for name in files) + "});"
    write(tmp_path, files | {"all.test.js": test, "package.json": "{}"})
    output = run(tmp_path, "jest --coverage --coverageReporters=text --coverageReporters=json-summary")
    report = json.loads((tmp_path / "coverage" / "coverage-summary.json").read_text())
    facts = [f"All files | {report.pop('total')['statements']['pct']} |"]
    for path, file in report.items():
        if file["statements"]["pct"] < 100:
            folder, name = path.split("/")[-2:]
            facts += [f" {folder} |", f"{name} | {file['statements']['pct']} | {file['branches']['pct']} |"]
    assert_delivered(output, "istanbul", facts)


def test_prettier_names_the_files_that_it_changed(tmp_path):
    tidy, untidy = "export const a{n} = {few};", "export   const a{n}={few}"
    write(tmp_path, generated("prettier", (tidy, tidy, tidy, untidy), "src/file {}.js", files=80, statements=1))
    different = report_of(tmp_path, "prettier --list-different src").splitlines()
    assert_delivered(run(tmp_path, "prettier --write src"), "prettier", different, at_least=10)
