"""Piped runs on the real OpenCode and pi: the same calls with and without fonn, in bash and in zsh."""

import json
import re

import pytest
from agents.chat_model import Call
from agents.chat_rigs import OpenCode, Pi
from agents.test_redactors import CHAINS, SECRET
from support import NOISY, case_text
from watch.piping import BATTERY, HIDDEN_RUNS, START_UP, TWO_RUNS, add_runners

pytestmark = pytest.mark.agent

AGENTS = pytest.mark.parametrize("agent", [OpenCode, Pi], ids=lambda agent: agent.name)
RUN = case_text("pytest/xdist")
MESSAGE = re.search(r"(?m)^E +(.*)", RUN)[1]
FAILING = "pytest file ~/run.txt 2>&1"
NOTE = r"(?m)^\[fonn: (?s:.*)\]"
ON_STDERR = "first, on stderr\n"
NEVER_FAIL_BEFORE_A_PIPE = ("pytest 0 2>&1", "go vet 2 &&", "mypy", "missing/", "check.sh")


def rig_with_runners(agent, home, shell="bash"):
    rig = agent(home)
    add_runners(home / "bin", rig.project)
    rig.environment |= {"PATH": f"{home / 'bin'}:{rig.environment['PATH']}", "SHELL": f"/bin/{shell}"}
    if shell == "zsh":
        rig.write(".pi/agent/settings.json", {"shellPath": "/bin/zsh"})
        rig.write(".zshenv", "export OWN=1")
    rig.write("run.txt", RUN)
    rig.write("noisy.txt", NOISY * 10)
    rig.write("early.txt", RUN + NOISY)
    return rig


def steps(rig):
    # Of two calls with one command, the first to start fails.
    twin = "pytest $(mkdir twin 2>&- && echo 3 || echo 0) 2>&1 | tail -1"
    variables = "env | grep -E 'BASH_ENV|ZDOTDIR|FONN|OWN' | cat"
    return [
        *(rig.shell(command, command) for command in BATTERY),
        rig.shell("told", f"{FAILING} | tail -1"),
        rig.shell("passed", "pytest file ~/run.txt 0 2>&1 | tail -1"),
        rig.shell("long", "pytest file ~/early.txt 2>&1 | tail -200"),
        rig.shell("hidden", f"{FAILING} | grep -v KEY | tail -1"),
        rig.shell("quotes", f"# it's é 😀\n{FAILING} | grep -E 'a;b|failed' | tail -1"),
        rig.shell("pipefail", f"set -o pipefail; {FAILING} | tail -1"),
        rig.shell("variables", f"pytest 3 2>&1 | tail -1; {variables}"),
        [
            rig.shell("first", "pytest 4 2>&1 | tail -1"),
            rig.shell("beside", variables),
            rig.shell("second", "pytest 0 2>&1 | tail -1"),
            rig.shell("third", "pytest 5 2>&1 | tail -1"),
        ],
        rig.shell("agent's variables", f"echo $SHLVL; {variables}"),
        rig.shell("late", "pytest 3 2>&1 | tail -1; sleep 99", timeout=5_000 if rig.name == "opencode" else 5),
        [rig.shell("twin", twin), rig.shell("other twin", twin)],
        rig.shell("whole", "pytest file ~/noisy.txt 2>&1 | tee log; sleep 2"),
        rig.shell("original", lambda read: rig.footer_command(read["told"])),
    ]


@pytest.fixture(
    scope="module",
    params=[(agent, shell) for agent in (OpenCode, Pi) for shell in ("bash", "zsh")],
    ids=lambda how: f"{how[0].name}-{how[1]}",
)
def runs(request, tmp_path_factory):
    agent, shell = request.param
    rig = rig_with_runners(agent, tmp_path_factory.mktemp("home"), shell)
    native = rig.run(steps(rig))
    (rig.project / "twin").rmdir()
    rig.install()
    return rig, native, rig.run(steps(rig))


def left_by(rig):
    return list(rig.home.glob("**/fonn/watched/*"))


def streams(text):
    """A shell's stdout and stderr reach these agents in no fixed order."""
    return text.replace(ON_STDERR, ""), text.count(ON_STDERR)


def test_the_text_and_the_status_are_those_without_fonn(runs):
    _, native, read = runs
    for name in native.keys() - {"twin", "other twin", "whole", "original"}:
        before, *after = re.split(NOTE, read[name])
        # A note starts on a line of its own.
        texts = (before + "".join(after), before.removesuffix("\n") + "".join(after))
        assert streams(native[name]) in map(streams, texts), name


def test_each_failed_run_is_told(runs):
    _, _, read = runs
    for name in ("told", "quotes", "pipefail"):
        note = re.search(NOTE, read[name])[0]
        assert note.startswith("[fonn: pytest exited 1 before the pipe") and MESSAGE in note and len(note) <= 2_000
    assert read["hidden"].endswith("\n[fonn: pytest exited 1 before the pipe]")
    assert read["original"] == RUN
    assert "pytest exited 1" in read["long"] and "[fonn: shortened" not in read["long"]
    unnoted = [command for command in BATTERY if "[fonn: " not in read[command]]
    assert unnoted == [command for command in BATTERY if any(part in command for part in NEVER_FAIL_BEFORE_A_PIPE)]


def test_calls_of_one_turn_each_get_their_own_note(runs):
    _, _, read = runs
    told = {name: re.findall(r"pytest exited (\d+)", text) for name, text in read.items()}
    assert [told[name] for name in ("first", "beside", "second", "third")] == [["4"], [], [], ["5"]]
    assert [told[name] for name in ("twin", "other twin") if "status 0" in read[name]] == [[]]


def test_a_pipes_text_that_the_agent_cut_is_still_shortened(runs):
    _, _, read = runs
    assert re.search(r"\[fonn: shortened.*\n\[fonn: pytest exited 1 before the pipe", read["whole"])
    assert len(read["whole"]) < len(NOISY)


def test_a_run_that_passed_or_timed_out_has_no_note_and_no_copy_is_left(runs):
    rig, native, read = runs
    assert (read["passed"], read["late"]) == (native["passed"], native["late"])
    assert list(rig.home.glob("**/fonn/watched")) and not left_by(rig)


@AGENTS
def test_a_note_is_of_a_run_that_the_command_shows_and_says_which(agent, home):
    rig = rig_with_runners(agent, home)
    rig.write("start.sh", f"shopt -s expand_aliases{START_UP}")
    rig.environment["BASH_ENV"] = str(home / "start.sh")
    rig.write("late.txt", NOISY + RUN)
    rig.install()
    calls = {"two": TWO_RUNS, "both pass": TWO_RUNS.replace("=3", "=0"), "whole": "pytest file ~/late.txt | tee log"}
    calls |= {command: command for command in HIDDEN_RUNS}
    read = rig.run([rig.shell(*call) for call in calls.items()])
    assert "hidden of status 3" in read[HIDDEN_RUNS[1]]
    assert [name for name in calls if "[fonn: " in read[name]] == ["two", "whole"]
    assert "[fonn: pytest (piped run 1 of 2) exited 3" in read["two"]
    assert re.search(r"\[fonn: shortened.*\n\[fonn: pytest exited 1 .*\Z", read["whole"]) and not left_by(rig)


@AGENTS
@pytest.mark.parametrize("setting", ['mode = "observe"', "watch = false"])
def test_what_adds_nothing(agent, setting, home):
    rig = rig_with_runners(agent, home)
    rig.install()
    rig.write(".config/fonn/config.toml", setting)
    assert rig.run([rig.shell("run", f"{FAILING} | tail -1")]) == {"run": RUN.splitlines(keepends=True)[-1]}
    assert (b"pytest" in rig.fonn("list")) == ("observe" in setting)
    assert not left_by(rig)


@AGENTS
@pytest.mark.parametrize("is_first", [True, False])
def test_a_redactor_is_never_passed_by(agent, is_first, home):
    rig = rig_with_runners(agent, home)
    CHAINS[agent](rig, is_first)
    rig.write("run.txt", RUN.replace(MESSAGE, f"{SECRET} was refused"))
    read = rig.run([rig.shell("run", f"{FAILING} | tail -1")])["run"]
    assert SECRET not in read
    assert ("[hidden] was refused" in read, "[fonn: " in read, b"pytest" in rig.fonn("list")) == (not is_first,) * 3
    assert not left_by(rig)


def test_opencodes_rules_match_as_without_fonn_and_a_subagent_gets_its_note(home):
    rig = rig_with_runners(OpenCode, home)
    rules = {"*": "deny", "pytest *": "allow", "tail *": "allow", "pytest 7 *": "deny"}
    rig.write("project/opencode.json", {"permission": {"bash": rules}, "shell": "/bin/zsh"})
    commands = {"allowed": "pytest 3 2>&1 | tail -1", "denied": "pytest 7 2>&1 | tail -1", "other": "go test 3 | tail"}
    delegate = Call("delegate", "task", {"description": "a step", "prompt": "SCRIPT:child", "subagent_type": "general"})
    calls = [rig.shell(*named) for named in commands.items()]
    native = rig.run(calls)
    rig.install()
    read = rig.run([*calls, delegate], child=[rig.shell("child", "pytest 6 2>&1 | tail -1", workdir="sub")])
    assert read["allowed"].startswith(f"{native['allowed']}[fonn: pytest exited 3")
    for name in ("denied", "other"):
        assert read[name] == native[name] and "summary" not in read[name]
    assert "exited 6 before the pipe" in read["child"]


def test_pis_other_extensions_see_the_command_as_it_was_and_a_script_gets_no_note(home):
    rig = rig_with_runners(Pi, home)
    rig.write(".pi/agent/settings.json", {"shellCommandPrefix": "export A=1"})
    gate = """export default (pi) => pi.on("tool_call", ({ input }) =>
      input.command?.includes("7") ? { block: true, reason: `${input.command} is blocked` } : undefined);"""
    rig.write(".pi/agent/extensions/gate.ts", gate)
    rig.install()
    script = f"return JSON.stringify((await tools.bash({{ command: {json.dumps(f'{FAILING} | tail -1')} }})).output)"
    calls = [
        [rig.shell("allowed", "pytest 3 2>&1 | tail -1"), rig.shell("blocked", "pytest 7 | tail")],
        Call("script", "codemode", {"code": script}),
    ]
    read = rig.run(calls, "--tools", "bash,codemode")
    assert "[fonn: pytest exited 3" in read["allowed"]
    assert read["blocked"] == "pytest 7 | tail is blocked"
    assert RUN.splitlines()[-1] in read["script"] and "[fonn: " not in read["script"]
