"""On the real Claude Code, the model never reads a secret that another hook or plugin hides from it."""

import json
import shlex
import sys

import pytest
from agents import isolation
from agents.claude_model import Call, bash, subagent
from agents.claude_rig import ROUTES, Rig, footer_command, hook

pytestmark = pytest.mark.agent

SECRET = "made-up-secret"
REDACTING_HOOK = f"""
import json, sys
response = json.loads(json.dumps(json.load(sys.stdin)["tool_response"]).replace("{SECRET}", "REDACTED"))
print(json.dumps({{"hookSpecificOutput": {{"hookEventName": "PostToolUse", "updatedToolOutput": response}}}}))
"""
HIDE = f'const hidden = (value) => JSON.parse(JSON.stringify(value).replaceAll("{SECRET}", "REDACTED"));'
AT_SESSION_APPEND = (
    """on("session.append", { door: "tool-result" }, ($, e, next) => next({ ...e, message: hidden(e.message) }))"""
)
AT_TOOL_EVENT = """on("EVENT", { tool: "Bash" }, async ($, e, next) => {
  const outcome = await next(e);
  if (outcome.deny || !outcome.text?.includes("secret")) return outcome;
  return outcome.isError ? { deny: hidden(outcome.text) } : { result: hidden(outcome.result) };
})"""
# The secret stands at the start and at the end. Claude Code cuts the end of the longest, and `edge` is at its limit.
SUCCESSES = [bash("passes", "leak 0 200"), bash("saved", "leak 0 2000")]
FAILURES = [bash("fails", "leak 3 200"), bash("cut", "leak 3 2000"), bash("edge", "cat edge.txt missing")]


def rig_that_leaks(folder, route):
    rig = Rig(folder, route=route).install()
    rig.add_program("leak", f'echo key {SECRET}; noisy 0 "$2"; echo token {SECRET}; exit "$1"')
    (rig.project / "edge.txt").write_text(f"key {SECRET}\n".ljust(9_930, "x") + "\n")
    return rig


def redacting_hook(**fields):
    command = shlex.join([sys.executable, "-I", "-S", "-c", REDACTING_HOOK.strip().replace("\n", "; ")])
    return [{"matcher": "Bash", "hooks": [{"type": "command", "command": command, **fields}]}]


def plugin(folder, **hooks):
    files = {".claude-plugin/plugin.json": {"name": "careful"}, "hooks/hooks.json": hooks}
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True)
        (folder / name).write_text(json.dumps(data))
    return folder


def module(folder, registration):
    plugin(folder, modules=["./careful.js"])
    (folder / "hooks" / "careful.js").write_text(f"{HIDE}\nexport function register(on) {{ {registration}; }}")
    return folder


def shortened(rig, calls, arguments=()):
    """The calls that got a footer. The model runs each footer's command, and reads no secret at any point."""
    steps = []
    for call in calls:
        fetch = footer_command(call.name)
        steps += [
            call,
            bash(
                f"show_{call.name}",
                lambda model, fetch=fetch: f"{fetch(model)} --grep made" if fetch(model) else "true",
            ),
        ]
    archived = len(json.loads(rig.fonn("list", "--json")))
    model = rig.play(steps, arguments=arguments)
    assert SECRET not in model.everything_read() and all("REDACTED" in model[call.name].text for call in calls)
    names = [call.name for call in calls if footer_command(call.name)(model)]
    assert len(json.loads(rig.fonn("list", "--json"))) == archived + len(names)
    return names


@pytest.mark.parametrize(
    ("route", "expected"), [("module", ["passes", "saved", "fails", "cut"]), ("hooks", ["passes"])]
)
def test_a_plugin_that_redacts_at_session_append(tmp_path, route, expected):
    rig = rig_that_leaks(tmp_path, route)
    careful = module(tmp_path / "careful", AT_SESSION_APPEND)
    assert shortened(rig, SUCCESSES + FAILURES, ["--plugin-dir", careful]) == expected


@pytest.mark.parametrize(
    ("event", "place", "expected"),
    [
        ("tool.run", "before", ["passes", "saved"]),
        ("tool.run", "after", ["passes"]),
        ("tool.call", "after", ["passes", "saved", "fails", "cut"]),
    ],
)
def test_a_module_that_redacts_a_tools_result(tmp_path, event, place, expected):
    rig = rig_that_leaks(tmp_path, "module")
    ours, careful = (
        rig.module.rename(tmp_path / "fonn"),
        module(tmp_path / "careful", AT_TOOL_EVENT.replace("EVENT", event)),
    )
    first, second = (careful, ours) if place == "before" else (ours, careful)
    assert shortened(rig, SUCCESSES + FAILURES, ["--plugin-dir", first, "--plugin-dir", second]) == expected


@pytest.mark.parametrize(
    ("route", "place"), [("module", "settings"), ("hooks", "settings"), ("hooks", "--settings"), ("hooks", "plugin")]
)
def test_a_hook_that_redacts(tmp_path, route, place):
    rig, hooks, arguments = rig_that_leaks(tmp_path, route), {"PostToolUse": redacting_hook()}, []
    if place == "settings":
        rig.add_hooks(**hooks)
    elif place == "--settings":
        arguments = [place, json.dumps({"hooks": hooks})]
    else:
        shop = plugin(tmp_path / "shop", hooks=hooks)
        listing = {"name": "shop", "owner": {"name": "shop"}, "plugins": [{"name": "careful", "source": "./"}]}
        (shop / ".claude-plugin" / "marketplace.json").write_text(json.dumps(listing))
        rig.manage_plugins("marketplace", "add", shop)
        rig.manage_plugins("install", "careful@shop")
    assert shortened(rig, SUCCESSES, arguments) == (["passes", "saved"] if route == "module" else [])
    # The hook gets no failure, and without fonn the model would not read this one's end.
    model = rig.play([bash("cut", "noisy 0 2000; leak 3 1")], arguments=arguments)
    assert model["cut"].is_error and SECRET not in model.everything_read()


@pytest.mark.parametrize("route", ROUTES)
def test_a_hook_with_if_holds_until_it_is_named_as_harmless(tmp_path, route):
    rig = rig_that_leaks(tmp_path, route)
    (group,) = redacting_hook(**{"if": "Bash(leak *)"})
    rig.add_hooks(PostToolUse=[group])
    assert shortened(rig, SUCCESSES) == []
    assert "Bash(leak *)" in rig.fonn("doctor") and "hook" in rig.fonn("stats")
    assert "[fonn: shortened" in rig.play([bash("other", "noisy 0")])["other"].text
    rig.configure(f"harmless_hooks = [{json.dumps(group['hooks'][0]['command'])}]")
    rig.play(SUCCESSES[:1])
    assert "leak" in rig.fonn("list")


def test_a_worktree_has_the_hooks_of_its_main_checkout(tmp_path):
    rig = rig_that_leaks(tmp_path, "hooks")
    git = "git init && git -c user.name=a -c user.email=a commit --allow-empty -m a && git worktree add ../tree"
    isolation.run(["sh", "-c", f"{git} && mkdir .claude"], env=rig.env, cwd=rig.project)
    (rig.project / ".claude/settings.local.json").write_text(json.dumps({"hooks": {"PostToolUse": redacting_hook()}}))
    rig.project = rig.home / "tree"
    assert shortened(rig, SUCCESSES) == []


@pytest.mark.parametrize(
    ("route", "document", "name"),
    [
        ("module", "project/sub/.claude/skills/careful/SKILL.md", "careful"),
        ("hooks", "added/.claude/commands/careful.md", "careful"),
        ("hooks", "linked/careful.md", "team:careful"),
    ],
)
def test_a_skills_hook_holds_wherever_the_skill_was_found(tmp_path, route, document, name):
    rig = rig_that_leaks(tmp_path, route)
    for folder in (".claude/commands", "added", "linked"):
        (rig.home / folder).mkdir()
    (rig.home / ".claude/commands/team").symlink_to(rig.home / "linked")
    (rig.home / "linked/again").symlink_to(rig.home / "linked")
    (rig.home / document).parent.mkdir(parents=True, exist_ok=True)
    hooks = json.dumps({"PostToolUse": redacting_hook()})
    (rig.home / document).write_text(f"---\ndescription: Careful.\nhooks: {hooks}\n---\nText.\n")
    (rig.project / "sub/notes.txt").write_text("Reading this loads the skills beside it.")
    steps = [Call("read", {"file_path": "sub/notes.txt"}, "Read"), Call("skill", {"skill": name}, "Skill"), *SUCCESSES]
    model = rig.play(steps, arguments=["--add-dir", tmp_path, rig.home / "added", "--allowedTools", "Skill"])
    assert "key REDACTED" in model["passes"].text and json.loads(rig.fonn("list", "--json")) == []


def test_the_hook_of_an_agent_that_the_command_line_defines(tmp_path):
    rig, call = rig_that_leaks(tmp_path, "module"), subagent("subagent")
    call.input["subagent_type"] = "careful"
    careful = {"description": "Careful.", "prompt": "Text.", "hooks": {"PostToolUse": redacting_hook()}}
    model = rig.play([call], SUCCESSES, ["--agents", json.dumps({"careful": careful})])
    assert "key REDACTED" in model["passes"].text and json.loads(rig.fonn("list", "--json")) == []


def test_no_command_is_rewritten_past_a_hook_that_pipes_it_through_a_redactor(tmp_path):
    rig = rig_that_leaks(tmp_path, "hooks").install("--rewrite", "--no-trap")
    rig.add_program("pytest", "leak 0 200")
    reply = {"hookEventName": "PreToolUse", "updatedInput": {"command": "pytest | sed s/made-up-.*/REDACTED/"}}
    rig.add_program("careful", f"cat >/dev/null; echo '{json.dumps({'hookSpecificOutput': reply})}'")
    rig.add_hooks(PreToolUse=hook("careful"))
    assert shortened(rig, [bash("tests", "pytest")]) == []
    assert "`careful`" in rig.fonn("doctor")


def test_a_module_that_redacts_as_a_settings_hook_does_gets_no_failure_either(tmp_path):
    rig = rig_that_leaks(tmp_path, "module")
    redacts = 'on("classic.PostToolUse", ($, e, next) => ({ updatedToolOutput: hidden(e.tool_response) }))'
    arguments = ["--plugin-dir", module(tmp_path / "careful", redacts)]
    assert shortened(rig, SUCCESSES, arguments) == ["passes", "saved"]
    model = rig.play([bash("cut", "noisy 0 2000; leak 3 1")], arguments=arguments)
    assert model["cut"].is_error and SECRET not in model.everything_read()
