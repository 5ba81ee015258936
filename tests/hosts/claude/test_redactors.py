"""Where Claude Code's other hooks and plugins are found, and which calls they keep fonn from."""

import json

import pytest
from hosts.claude_support import answer, module_answer, recorded, result, saved_result
from support import NOISY, run_fonn, write_config

REDACT = {"type": "command", "command": "redact"}
FRONT_MATTER = "---\nname: careful\nhooks:\n  PostToolUse:\n    - hooks:\n        - command: redact\n---\nText.\n"


def hooks(matcher="Bash", **fields):
    return {"hooks": {"PostToolUse": [{"matcher": matcher, "hooks": [REDACT | fields]}]}}


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str | bytes) else json.dumps(content)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())


def installed_plugin(home, is_enabled=True):
    plugins = home / ".claude" / "plugins"
    return {
        ".claude/settings.json": {"enabledPlugins": {"careful@shop": is_enabled}},
        ".claude/plugins/installed_plugins.json": {"plugins": {"careful@shop": [{"installPath": str(plugins / "c")}]}},
        ".claude/plugins/known_marketplaces.json": {"shop": {"installLocation": str(plugins / "shop")}},
    }


def is_shortened(home, reply=answer, payload=None):
    return bool(reply(payload or result(NOISY), CLAUDE_PROJECT_DIR=str(home / "project" / "sub")))


MANIFEST = ".claude/plugins/c/.claude-plugin/plugin.json"
PLACES = {
    "user": {".claude/settings.json": hooks()},
    "UTF-16": {".claude/settings.json": json.dumps(hooks()).encode("utf-16")},
    "project": {"project/sub/.claude/settings.json": hooks()},
    "above the project": {"project/.claude/settings.local.json": hooks()},
    "organisation": {".claude/remote-settings.json": hooks()},
    "skill": {".claude/skills/careful/SKILL.md": FRONT_MATTER},
    "loose YAML": {".claude/commands/a/b.md": FRONT_MATTER.replace("careful", "a: b: c")},
    "plugin among the skills": {
        ".claude/skills/careful/.claude-plugin/plugin.json": {"name": "careful"},
        ".claude/skills/careful/hooks/hooks.json": hooks(),
    },
    "plugin": {".claude/plugins/c/hooks/hooks.json": hooks()},
    "named by a manifest": {MANIFEST: {"name": "c", "hooks": ["./h.json"]}, ".claude/plugins/c/h.json": hooks()},
    "inside a manifest": {MANIFEST: {"name": "c", **hooks()}},
    "marketplace": {
        ".claude/plugins/shop/.claude-plugin/marketplace.json": {"plugins": [{"name": "careful", **hooks()}]}
    },
}


@pytest.mark.parametrize("files", PLACES.values(), ids=PLACES)
def test_a_hook_is_found_wherever_it_is_set_up(home, files):
    write(home, installed_plugin(home) | files)
    assert not is_shortened(home) and b"make" not in run_fonn("list").stdout


def test_a_disabled_plugin_does_not_count(home):
    write(home, installed_plugin(home, is_enabled=False) | PLACES["plugin"])
    assert is_shortened(home)


def test_an_agents_hook_counts_only_in_a_subagent(home):
    write(home, {".claude/agents/careful.md": FRONT_MATTER})
    assert is_shortened(home, module_answer)
    assert not is_shortened(home, module_answer, result(NOISY) | {"agent_id": "a1"})


@pytest.mark.parametrize(
    ("settings", "command", "beside_hooks", "under_module"),
    [
        (hooks(), "make", False, True),
        (hooks("*"), "make", False, True),
        (hooks("Edit, Bash"), "make", False, True),
        (hooks("Edit|Write"), "make", True, True),
        (hooks(type="prompt"), "make", True, True),
        (hooks(**{"async": True}), "make", True, True),
        (hooks(**{"if": "Bash(*)"}), "make", False, True),
        (hooks("", **{"if": "Edit(*.py)"}), "make", True, True),
        (hooks(**{"if": "Bash(deploy *)"}), "make", True, True),
        (hooks(**{"if": "Bash(deploy:*)"}), "cd a && A=1 de'ploy' now", False, False),
        (hooks(**{"if": "Bash(deploy *)"}), "make $(target)", False, False),
        (hooks(**{"if": "Bash(* --prod)"}), "make --prod", False, False),
    ],
)
def test_which_calls_a_hook_keeps_fonn_from(home, settings, command, beside_hooks, under_module):
    write(home, {".claude/settings.json": settings})
    payload = result(NOISY, command)
    assert [is_shortened(home, reply, payload) for reply in (answer, module_answer)] == [beside_hooks, under_module]


def test_a_hook_for_one_mcp_tool_does_not_see_show(home):
    write_config("mcp = true")
    payload = result("") | {"tool_name": "mcp__vault__log", "tool_response": [{"type": "text", "text": NOISY}]}
    for matcher, expected in (("mcp__vault__.*", False), ("mcp__vault__.*|Bash", True)):
        assert is_shortened(home, module_answer, payload | {"fonn_hooks": hooks(matcher)["hooks"]}) == expected


def test_a_module_counts_only_where_fonn_reads_more_than_it_has_seen(home, tmp_path):
    write(home, installed_plugin(home) | {".claude/plugins/c/hooks/hooks.json": {"modules": ["./m.js"]}})
    saved = saved_result(tmp_path, NOISY.encode() * 6)
    assert is_shortened(home) and not is_shortened(home, answer, saved)
    assert is_shortened(home, module_answer, saved)
    assert not is_shortened(home, module_answer, saved | {"fonn_beneath": ["careful"]})
    write_config('harmless_hooks = ["plugin careful"]')
    assert is_shortened(home, answer, saved) and is_shortened(
        home, module_answer, saved | {"fonn_beneath": ["careful"]}
    )


@pytest.mark.posix
def test_no_command_is_rewritten_past_a_hook(home):
    write_config('rewrite = ["claude"]')
    write(home, {".claude/settings.json": hooks(**{"if": "Bash(pytest *)"})})
    rewritten = [is_shortened(home, answer, recorded("exit1.PreToolUse", command)) for command in ("pytest", "mypy .")]
    assert rewritten == [False, True]


def test_the_plugin_leaves_a_call_only_to_an_install_that_the_session_reads(home):
    def start(**env):
        answer(recorded("startup.SessionStart") | {"session_id": call["session_id"]}, **env)

    def plugin_answers():
        return bool(answer(call, FONN_PLUGIN_HOOK="1", CLAUDE_PROJECT_DIR=str(home / "project" / "sub")))

    call, settings = result(NOISY), "project/.claude/settings.local.json"
    write(home, {settings: hooks(command="fonn hook claude")})
    start(FONN_PLUGIN_HOOK="1")
    assert plugin_answers()
    # An install during the session has had no start.
    (home / settings).touch()
    assert not plugin_answers()
    start()
    assert not plugin_answers()
