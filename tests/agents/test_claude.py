"""What the model reads on the real Claude Code: real pytest runs, modes, permissions, MCP and the rewrite."""

import json
import re
import shlex
import sys
from pathlib import Path

import pytest
from agents import isolation
from agents.claude_model import Call, bash, subagent
from agents.claude_rig import ROUTES, Rig, footer_command, hook
from hosts.claude_support import MANY_ERRORS
from support import NOISY, footer_id

pytestmark = pytest.mark.agent

PASSING = """
import pytest

@pytest.mark.parametrize("number", range(900))
def test_doubling(number):
    assert number + number == 2 * number
"""
HELPERS = '''
RATES = {"standard": 20}

def rate(kind):
    """The tax rate, in percent."""
    return RATES[kind]

def parse_quantity(text):
    """A whole number of items."""
    return int(text)
'''
FAILING_TEST = """
def {name}():
    order = {{"customer": "regular", "country": "NO", "items": ["pencil", "paper"], "number": {number}}}
    assert order["customer"] and order["country"], "an order needs a customer and a country to be sent to"
    assert len(order["items"]) == 2, "the order was made with two items, and nothing has been removed since"
    assert order["number"] >= 0, "orders are numbered from zero, in the order in which they were taken"
    assert {call} > 0
"""
CAUSES = {f"test_reduced_rate_{number:02}": 'rate("reduced")' for number in range(40)}
CAUSES |= {f"test_quantity_{number:02}": 'parse_quantity("two")' for number in range(21)}


def with_pytest(rig):
    """The real pytest, which also leaves a copy of what it printed."""
    run = f'{shlex.quote(sys.executable)} -m pytest -p no:cacheprovider "$@" >"$1.txt" 2>&1'
    rig.add_program("pytest", f'{run}; status=$?; cat "$1.txt"; exit $status')
    (rig.project / "test_passing.py").write_text(PASSING)
    tests = (FAILING_TEST.format(name=name, call=CAUSES[name], number=number) for number, name in enumerate(CAUSES))
    (rig.project / "test_orders.py").write_text(HELPERS + "".join(tests))
    return rig


def saved_output(result):
    """The agent saves stderr too, on which `fonn show` says before and after how to page."""
    advice, _, output = Path(re.search(r"saved to: (.+)", result.text)[1]).read_bytes().partition(b"\n")
    assert b"--lines" in advice and advice.decode() in result.text
    return output.removesuffix(advice + b"\n")


@pytest.fixture(scope="module", params=ROUTES)
def route(request):
    return request.param


@pytest.fixture(scope="module", params=[False, True], ids=["plain", "sandbox"])
def real_runs(request, route, tmp_path_factory):
    permissions = {"allow": ["Bash(pytest:*)"], "deny": ["Bash(noisy:*)"]}
    sandbox = {"enabled": request.param, "autoAllowBashIfSandboxed": False, "failIfUnavailable": True}
    rig = Rig(tmp_path_factory.mktemp("c"), {"permissions": permissions, "sandbox": sandbox}, route)
    with_pytest(rig).install()
    steps = [
        bash("passing", "pytest test_passing.py -v"),
        bash("show_passing", footer_command("passing")),
        bash("failing", "pytest test_orders.py -v"),
        bash("show_failing", footer_command("failing")),
        bash("bare_fonn", "which fonn"),
        bash("other_fonn", lambda model: footer_command("passing")(model).replace(" show ", " forget ")),
        bash("denied", "noisy 3"),
        bash("unlisted", "touch made"),
    ]
    return rig, rig.play(steps)


def test_900_passing_tests_become_a_dozen_lines(real_runs):
    text = real_runs[1]["passing"].text
    assert "900 passed" in text and len(text.splitlines()) <= 14


def test_61_failures_arrive_with_status_summary_causes_and_names(real_runs):
    rig, model = real_runs
    text, added = model["failing"].text, model["failing"].added
    assert len((rig.project / "test_orders.py.txt").read_text()) >= 60_000 and model["failing"].is_error
    if rig.route == "hooks":
        assert "61 failed" not in text and "61 failed" in added and len(added) <= 2_000
        return
    assert text.startswith("Exit code 1\n") and "61 failed" in text and len(text) <= 10_000
    assert "KeyError: 'reduced'" in text and "ValueError: invalid literal for int() with base 10: 'two'" in text
    assert [name for name in CAUSES if name not in text] == []


def test_the_footers_command_returns_every_byte_without_a_prompt(real_runs):
    rig, model = real_runs
    assert model["bare_fonn"].is_error
    assert saved_output(model["show_passing"]) == (rig.project / "test_passing.py.txt").read_bytes()
    assert saved_output(model["show_failing"]) == (rig.project / "test_orders.py.txt").read_bytes()


def test_nothing_else_became_allowed(real_runs):
    rig, model = real_runs
    assert model["other_fonn"].is_error and "approval" in model["other_fonn"].text
    assert model["denied"].is_error and "denied" in model["denied"].text
    assert model["unlisted"].is_error and not (rig.project / "made").exists()


def test_each_mode_works_from_the_one_install(tmp_path, route):
    rig = Rig(tmp_path, route=route).install("--mode", "observe")
    steps = [bash("passes", "noisy 0"), bash("fails", "noisy 3 2000"), subagent("agent")]
    for mode, archived in (("observe", 3), ("off", 3), ("filter", 6)):
        rig.fonn("mode", mode)
        model = rig.play(steps, [bash("in_subagent", "noisy 0")])
        assert model["fails"].is_error
        assert {"[fonn: " in model.about(name) for name in ("passes", "fails", "in_subagent")} == {mode == "filter"}
        assert rig.fonn("list").count("noisy") == archived


def test_no_trap_in_project_scope_leaves_failures_native(tmp_path, route):
    rig = Rig(tmp_path, route=route).install("--project", "--no-trap")
    (rig.home / ".claude.json").write_text(
        json.dumps({"projects": {str(rig.project): {"hasTrustDialogAccepted": True}}})
    )
    model = rig.play([bash("passes", "noisy 0"), bash("fails", "noisy 3 2000")])
    assert "fonn" not in rig.settings.read_text() and not rig.module.exists()
    assert "[fonn: " in model["passes"].text
    assert model["fails"].is_error and "[fonn" not in model.about("fails")


def test_sessions_that_are_forked_or_not_saved(tmp_path, route):
    rig = Rig(tmp_path, route=route).install()
    sessions = {"first": [], "forked": ["--continue", "--fork-session"], "unsaved": ["--no-session-persistence"]}
    for name, arguments in sessions.items():
        text = rig.play([bash(name, "noisy 3 2000")], arguments=arguments).about(name)
        assert text.startswith("Exit code 3\n") and ". Original: " in text


@pytest.mark.parametrize(
    ("settings", "lengths"),
    [({}, (20_000, 10_000)), ({"bashOutputMaxChars": 8000}, (8_000, 8_000))],
    ids=["usual", "low"],
)
def test_settings_move_the_budgets(tmp_path, settings, lengths):
    rig = Rig(tmp_path, {"permissions": {"allow": ["Bash"]}, **settings}, "module", FONN_FAILURE_BUDGET="20000")
    rig.add_program("count", f'echo "{MANY_ERRORS}the end"; exit "$1"')
    model = rig.install().play([bash("passes", "count 0"), bash("fails", "count 3")])
    for result, length in zip(model.results.values(), lengths, strict=True):
        assert "the end" in result.text and "truncated" not in result.text and length / 2 < len(result.text) <= length


def test_a_file_with_a_comment_is_ignored_and_the_installer_says_so(tmp_path):
    rig = Rig(tmp_path)
    rig.settings.write_text("\ufeff{\r\n}\r\n")
    assert "ignores" not in rig.fonn("install", "claude", "--yes")
    steps, allowed = [bash("passes", "noisy 0")], ["--allowedTools", "Bash"]
    assert "[fonn: " in rig.play(steps, arguments=allowed)["passes"].text
    rig.settings.write_text("// mine\n{}\n")
    assert "ignores" in rig.fonn("install", "claude", "--yes")
    assert "[fonn: " not in rig.play(steps, arguments=allowed)["passes"].text


def test_mcp_text_loses_identical_lines_and_nothing_else(tmp_path, route):
    def give(name, *texts, **more):
        content = [{"type": "text", "text": text} for text in texts]
        return Call(name, {"result": {"content": content, **more}}, "mcp__echo__give")

    rows = "".join(f"tests/test_a.py::test_{number} PASSED\n" for number in range(200))
    server = {"command": sys.executable, "args": [str(Path(__file__).with_name("claude_mcp_server.py"))]}
    arguments = ["--mcp-config", json.dumps({"mcpServers": {"echo": server}})]
    # Under any managed settings, Claude Code keeps some events from a user's module.
    arguments += ["--managed-settings", json.dumps({"permissions": {"deny": ["WebFetch"]}})]
    steps = [give("text", "title", rows + NOISY), give("structured", NOISY, structuredContent={"log": NOISY})]
    rig = Rig(tmp_path, {"permissions": {"allow": ["mcp__echo"]}}, route)
    before = rig.install().play(steps, arguments=arguments)
    after = rig.install("--mcp").play(steps, arguments=arguments)
    assert NOISY.rstrip() in before["text"].text
    assert after["text"].text.startswith(f"title\n{rows}") and after["text"].text.count("waiting") == 1
    assert rig.fonn("show", footer_id(after["text"].text)) == rows + NOISY
    assert after["structured"] == before["structured"]


def test_powershell_runs_are_shortened_and_its_reads_are_exact(tmp_path, route):
    rig = Rig(tmp_path, {"permissions": {"allow": ["PowerShell"]}}, route, CLAUDE_CODE_USE_POWERSHELL_TOOL="1")
    rig.env["PATH"] += f":{isolation.installed('powershell/bin')}"
    rig.env["DOTNET_SYSTEM_GLOBALIZATION_INVARIANT"] = "1"
    (rig.project / "build.log").write_text(NOISY)
    commands = {"passes": "noisy 0", "saved": "noisy 0 2000", "read": "Get-Content build.log", "fails": "noisy 3"}
    model = rig.install().play([Call(name, {"command": text}, "PowerShell") for name, text in commands.items()])
    assert "[fonn: shortened" in model["passes"].text and "[fonn: shortened" in model["saved"].text
    assert model["read"].text == NOISY.rstrip()
    assert model["fails"].is_error and model["fails"].text.startswith("Exit code 3\n")


def test_show_is_allowed_in_either_kind_of_quotes_when_its_path_has_a_space(tmp_path):
    rig = Rig(tmp_path, {"permissions": {"allow": ["Bash(noisy:*)"]}}, "module")
    environment = tmp_path / "Application Support"
    environment.symlink_to(sys.prefix)
    rig.put_on_path(rig.claude)
    argv = [environment / "bin" / "python", "-m", "fonn", "install", "claude", "--yes"]
    assert isolation.run(argv, env=rig.env, cwd=rig.project).returncode == 0
    fonn = str(environment / "bin" / "fonn")
    spellings = {"single": f"'{fonn}'", "double": f'"{fonn}"'}

    def show(spelling):
        return lambda model: f"{spelling} show {footer_id(model['run'].text)}"

    model = rig.play([bash("run", "noisy 0"), *(bash(name, show(spelling)) for name, spelling in spellings.items())])
    assert {name: model[name].text.count("waiting") for name in spellings} == dict.fromkeys(spellings, 200)


def test_the_rewrite_keeps_the_status_and_the_rules(tmp_path):
    denied = ["Bash(tsc:*)", "Bash(mypy)"]
    rig = with_pytest(Rig(tmp_path, {"permissions": {"allow": ["Bash(pytest:*)"], "deny": denied}}))
    assert "prompt" in rig.fonn("install", "claude", "--yes", "--rewrite", "--no-trap")
    steps = [bash("failing", "cd . && pytest test_orders.py -v"), bash("tsc", "tsc -b"), bash("mypy", "mypy")]
    assert "approval" in rig.play(steps[:1])["failing"].text
    # As if the user said yes at each prompt.
    yes = {"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": {"behavior": "allow"}}}
    rig.set_hooks(PermissionRequest=hook(f"cat >/dev/null; echo {shlex.quote(json.dumps(yes))}"))
    model = rig.play(steps)
    assert model["failing"].is_error and model["failing"].text.startswith("Exit code 1\n")
    assert "61 failed" in model["failing"].text and "[fonn: " in model["failing"].text
    assert "denied" in model["tsc"].text and "denied" in model["mypy"].text
