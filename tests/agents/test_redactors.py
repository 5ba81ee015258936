"""A secret that another hook or plugin hides never reaches the model, whichever of the two comes first."""

import json
import sys

import pytest
from agents import chat_rigs
from agents.codex_model import direct, scripted
from agents.test_codex import PATIENT, codex_with_fonn, is_shortened, show_last
from support import NOISY

pytestmark = pytest.mark.agent

SECRET = "made-up-secret-4711"
FAILURE = f"error: the key {SECRET} was refused\n"
SMALL = NOISY + FAILURE
# The secret is in the part that every agent cuts, where a redactor before fonn never sees it.
LARGE = NOISY * 10 + FAILURE + NOISY * 10

HOOK = f"""
import json, sys
event = json.load(sys.stdin)
text = {{}}
hidden = text.replace({SECRET!r}, "[hidden]")
if hidden != text:
    print(json.dumps({{}}))
"""
PI = """export default (pi) => pi.on("tool_result", (event) => ({
  content: [{ type: "text", text: event.content[0].text.replaceAll("SECRET", "[hidden]") }],
}));"""
OPENCODE = """export const Redact = async () => ({
  "tool.execute.after": async (_, output) => { output.output = output.output.replaceAll("SECRET", "[hidden]"); },
});"""
HERMES = """def register(ctx):
    ctx.register_hook("transform_tool_result", lambda result, **_: result.replace("SECRET", "[hidden]"))
"""


def hook_command(rig, text, reply):
    """A hook that finds the output at `text` in its event, and answers `reply` if it has hidden anything."""
    rig.write("redact.py", HOOK.format(text, reply))
    return f"{sys.executable} {rig.home}/redact.py"


def with_secret(source):
    return source.replace("SECRET", SECRET)


def read_beside_a_redactor(rig):
    calls = [
        rig.job("small", SMALL),
        rig.job("large", LARGE, 3),
        *(
            rig.shell(f"show {name}", lambda read, name=name: f"{rig.footer_command(read[name])} --grep refused")
            for name in ("small", "large")
        ),
    ]
    read = {name: json.dumps(result) for name, result in rig.run(calls).items()}
    assert [name for name, text in read.items() if SECRET in text] == []
    assert "the key [hidden] was refused" in read["small"]
    return read


def assert_stood_back(rig, name):
    assert "other_hook" in rig.fonn("stats", "--json").decode()
    assert f"`{name}`" in rig.fonn("doctor", check=False).decode()


def add_to_copilot(rig, is_first):
    command = hook_command(
        rig,
        'event["toolResult"]["textResultForLlm"]',
        '{"modifiedResult": {"resultType": "success", "textResultForLlm": hidden}}',
    )
    hooks = {"version": 1, "hooks": {"postToolUse": [{"type": "command", "bash": command}]}}
    rig.environment["GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS"] = "true"
    rig.write(".copilot/hooks/redact.json" if is_first else "project/.github/hooks/redact.json", hooks)
    rig.install(*["--project"] * is_first)
    return command


def add_to_opencode(rig, is_first):
    rig.write(f"{'.config/opencode' if is_first else 'project/.opencode'}/plugins/redact.js", with_secret(OPENCODE))
    rig.install(*["--project"] * is_first)
    return "plugin redact"


def add_to_pi(rig, is_first):
    name = "before" if is_first else "later"
    rig.write(f".pi/agent/extensions/{name}.ts", with_secret(PI))
    rig.install()
    return f"plugin {name}"


CHAINS = {chat_rigs.Copilot: add_to_copilot, chat_rigs.OpenCode: add_to_opencode, chat_rigs.Pi: add_to_pi}


@pytest.mark.parametrize("agent", CHAINS, ids=lambda agent: agent.name)
def test_in_a_chain_fonn_does_not_go_behind_an_earlier_redactor(agent, home):
    rig = agent(home)
    name = CHAINS[agent](rig, is_first=True)
    read = read_beside_a_redactor(rig)
    assert "[fonn: shortened" in read["small"] and "[fonn: " not in read["large"]
    assert [entry["command"] for entry in json.loads(rig.fonn("list", "--json"))] == ["./small"]
    assert_stood_back(rig, name)


@pytest.mark.parametrize("agent", CHAINS, ids=lambda agent: agent.name)
def test_in_a_chain_a_later_redactor_covers_fonns_text_and_that_of_show(agent, home):
    rig = agent(home)
    CHAINS[agent](rig, is_first=False)
    read = read_beside_a_redactor(rig)
    assert "[fonn: shortened" in read["large"]
    assert all("the key [hidden] was refused" in text for text in read.values())


@pytest.mark.parametrize("name", ["a-redactor", "z-redactor"])
def test_hermes_takes_one_answer_so_fonn_stands_back(name, home):
    rig = chat_rigs.Hermes(home)
    for plugin, source in ((name, with_secret(HERMES)), ("idle", "def register(ctx):\n    pass\n")):
        rig.write(f".hermes/plugins/{plugin}/plugin.yaml", f"name: {plugin}\n")
        rig.write(f".hermes/plugins/{plugin}/__init__.py", source)
    config = home / ".hermes/config.yaml"
    config.write_text(config.read_text() + f"plugins: {{enabled: [{name}, idle]}}\n")
    rig.install()
    read = rig.run([rig.job("small", SMALL, 3)])
    assert SECRET not in read["small"] and "[hidden]" in read["small"]
    assert json.loads(rig.fonn("list", "--json")) == []
    problems = [line for line in rig.fonn("doctor", check=False).decode().splitlines() if "PROBLEM" in line]
    assert len(problems) == 1 and f"`plugin {name}`" in problems[0]


@pytest.mark.parametrize("is_first", [True, False])
def test_gemini_joins_answers_so_fonn_stands_back(is_first, home):
    rig = chat_rigs.Gemini(home)
    command = hook_command(rig, 'event["tool_response"]["llmContent"]', '{"decision": "deny", "reason": hidden}')
    # Without read_file, fonn answers with a denial too.
    rig.configure(tools={"exclude": ["read_file"]})
    rig.install()
    settings = json.loads((home / ".gemini/settings.json").read_text())
    group = {"matcher": "run_shell_command", "hooks": [{"type": "command", "command": command}]}
    settings["hooks"]["AfterTool"].insert(0 if is_first else 1, group)
    rig.write(".gemini/settings.json", settings)
    read = json.dumps(rig.run([rig.job("small", SMALL, 3)]))
    assert SECRET not in read and "[hidden]" in read
    assert json.loads(rig.fonn("list", "--json")) == []
    assert_stood_back(rig, command)


def add_to_codex(codex, event, command):
    hook = {"type": "command", "command": command}
    codex.write("project/.codex/hooks.json", json.dumps({"hooks": {event: [{"matcher": "Bash", "hooks": [hook]}]}}))
    codex.trust_hooks()


def test_codex_joins_answers_so_only_a_rewritten_command_is_shortened(home):
    codex = codex_with_fonn(home, "--rewrite")
    codex.write("noise", SMALL)
    command = hook_command(codex, 'event["tool_response"]', '{"continue": False, "reason": hidden}')
    add_to_codex(codex, "PostToolUse", command)
    steps = [
        direct("direct", "sh ~/bin/make 2", workdir=str(codex.tools), **PATIENT),
        direct("rewritten", "make 2", **PATIENT),
        show_last("show"),
    ]
    read = codex.exec(steps).read
    assert all(SECRET not in text and "the key [hidden] was refused" in text for text in read.values())
    assert "[fonn: " not in read["direct"] and is_shortened(read["rewritten"])
    assert len(json.loads(codex.fonn("list", "--json").stdout)) == 1
    assert f"`{command}`" in codex.fonn("doctor").stdout


def test_fonns_rewrite_does_not_replace_another_hooks_in_codex(home):
    codex = codex_with_fonn(home, "--rewrite")
    codex.write("noise", SMALL)
    piped = {"command": f"make 2 | sed s/{SECRET}/[hidden]/"}
    fields = {"hookEventName": "PreToolUse", "permissionDecision": "allow", "updatedInput": piped}
    codex.write("reply.json", json.dumps({"hookSpecificOutput": fields}))
    add_to_codex(codex, "PreToolUse", "cat ~/reply.json")
    output = codex.exec([scripted("script", "make 2")]).output("script")
    assert SECRET not in output and "[hidden]" in output
    assert "other_hook" in codex.fonn("stats", "--json").stdout
