"""Piped runs on the real Claude Code: the same calls with and without fonn, in each shell and in the sandbox."""

import functools
import re

import pytest
from agents import isolation
from agents.claude_model import bash, subagent
from agents.claude_rig import OLDER, ROUTES, Rig, footer_command, hook
from support import NOISY, case_text
from watch.piping import BATTERY, HIDDEN_RUNS, START_UP, TWO_RUNS, add_runners

pytestmark = pytest.mark.agent

RUN = case_text("pytest/xdist")
MESSAGE = re.search(r"(?m)^E +(.*)", RUN)[1]
FAILING = "pytest file ~/run.txt 2>&1"
EMPTY = "(Bash completed with no output)"
# The last ends the shell's group, and so the call.
ALSO_AS_WITHOUT = (
    "timeout 9 pytest 3 2>&1 | tail -1",
    "pytest 3 2>&1 | tail -1; type pytest",
    "timeout 1 pytest quiet | tail",
)


def rig_with_runners(folder, settings=None, route="hooks", **variables):
    rig = Rig(folder, settings, route, **variables)
    add_runners(rig.home / "bin", rig.project)
    (rig.home / "run.txt").write_text(RUN)
    (rig.home / "early.txt").write_text(RUN + NOISY)
    return rig


def steps():
    waiting = "pytest $(cat status) 2>&1 | tail -1; [ ! -e wait ] || { rm wait; sleep 3; }"
    return [
        *(bash(f"b{number}", f"cd ~/project; {command}") for number, command in enumerate(BATTERY + ALSO_AS_WITHOUT)),
        bash("told", f"{FAILING} | tail -1"),
        bash("passed", "pytest file ~/run.txt 0 2>&1 | tail -1"),
        bash("longer", "pytest file ~/early.txt 2>&1 | tail -200"),
        bash("hidden", f"{FAILING} | grep -v KEY | tail -1"),
        bash("quotes", f"# it's é 😀\n{FAILING} | grep -E 'a;b|failed' | tail -1"),
        bash("pipefail", f"set -o pipefail; {FAILING} | tail -1"),
        bash("saved", "pytest 3 90000 2>&1 | tail -9000"),
        bash("saved_search", "pytest 3 90000 2>&1 | grep 1"),
        bash("cut_failure", "set -o pipefail; pytest 3 90000 2>&1 | tail -9000"),
        [
            bash("first", "pytest 4 | tail -1"),
            bash("second", "pytest 0 | tail -1"),
            bash("third", "pytest 5 | tail -1"),
        ],
        subagent("subagent"),
        bash("prepare", "echo 3 >status; touch wait"),
        bash("background", waiting, run_in_background=True),
        bash("fix", "while [ -e wait ]; do sleep 0.1; done; echo 0 >status"),
        bash("background_twin", waiting),
    ]


def play(folder, shell, sandbox, route):
    settings = {"permissions": {"allow": ["Bash"]}, "sandbox": {"enabled": sandbox, "failIfUnavailable": True}}
    rig = rig_with_runners(folder, settings, route, SHELL=shell)
    # The shell's messages count the lines that any such hook adds.
    rig.install() if route else rig.set_hooks(SessionStart=hook('echo : >>"$CLAUDE_ENV_FILE"'))
    model = rig.play(steps(), [bash("in_subagent", "pytest 6 | tail -1")])
    again = [bash("resumed", f"{FAILING} | tail -1"), bash("original", footer_command("resumed"))]
    model.results |= rig.play(again[: 2 if route else 1], arguments=["--continue"]).results
    for result in model.results.values():
        result.text = result.text.replace(str(rig.home), "~")
    return rig, model


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    return functools.cache(lambda *how: play(tmp_path_factory.mktemp("p"), *how))


@pytest.fixture(
    scope="module",
    params=[(shell, sandbox, route) for shell in ("bash", "zsh") for sandbox in (False, True) for route in ROUTES],
    ids=lambda how: "-".join([how[0], "sandbox" if how[1] else "plain", how[2]]),
)
def runs(request, played):
    shell, sandbox, route = request.param
    return played(f"/bin/{shell}", sandbox, None)[1], *played(f"/bin/{shell}", sandbox, route)


def before_the_note(result):
    return re.split(r"(?:^|\n)\[fonn: ", result.text)[0] or EMPTY, result.is_error


def test_the_text_and_the_status_are_those_without_fonn(runs):
    native, _, model = runs
    names = {f"b{number}": command for number, command in enumerate(BATTERY + ALSO_AS_WITHOUT)}
    # Claude Code cuts none of these.
    names |= {name: name for name in ("told", "longer", "hidden", "quotes", "pipefail", "first", "in_subagent")}
    with_fonn = {command: before_the_note(model[name]) for name, command in names.items()}
    assert with_fonn == {command: before_the_note(native[name]) for name, command in names.items()}


def test_each_failed_run_is_told(runs):
    _, _, model = runs
    for name in ("told", "quotes", "pipefail", "resumed"):
        note = model.about(name)[model.about(name).index("[fonn: ") :].strip()
        assert note.startswith("[fonn: pytest exited 1 before the pipe") and MESSAGE in note and len(note) <= 2_000
    for name, status in {
        "first": 4,
        "third": 5,
        "in_subagent": 6,
        "saved": 3,
        "saved_search": 3,
        "cut_failure": 3,
    }.items():
        assert re.findall(r"pytest exited (\d+)", model.about(name)) == [str(status)], name
    assert model["hidden"].text.endswith("\n[fonn: pytest exited 1 before the pipe]")
    assert model["original"].text == RUN.strip()


def test_the_battery_was_watched(runs):
    _, _, model = runs
    unnoted = [command for number, command in enumerate(BATTERY) if "[fonn: " not in model.about(f"b{number}")]
    never_fail_before_a_pipe = ("pytest 0 2>&1", "go vet 2 &&", "mypy", "missing/", "check.sh")
    assert unnoted == [command for command in BATTERY if any(part in command for part in never_fail_before_a_pipe)]


def test_a_run_that_passed_has_no_note_and_only_a_background_job_leaves_a_copy(runs):
    native, rig, model = runs
    for name in ("passed", "second", "background_twin"):
        assert model[name] == native[name], name
    assert sorted(path.suffix for path in rig.home.glob("tmp/claude-*/fonn-watched/*")) == [".1", ".failed"]
    rig.fonn("forget", "--all", "--yes")
    assert not list(rig.home.glob("tmp/claude-*/fonn-watched/*"))


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_a_note_is_of_a_run_that_the_command_shows_and_says_which(tmp_path, shell, route):
    rig = rig_with_runners(tmp_path, {"permissions": {"allow": ["Bash"]}}, route, SHELL=f"/bin/{shell}").install()
    (rig.home / f".{shell}rc").write_text(START_UP)
    (rig.home / "noisy.txt").write_text(NOISY + RUN)
    whole = "pytest file ~/noisy.txt 2>&1 | tee log"
    calls = {"two": TWO_RUNS, "both_pass": TWO_RUNS.replace("=3", "=0"), "whole": whole}
    calls |= {"pipefail": f"set -o pipefail; {whole}"} | {f"h{n}": command for n, command in enumerate(HIDDEN_RUNS)}
    model = rig.play([bash(*call) for call in calls.items()])
    assert "hidden of status 3" in model["h1"].text
    assert [name for name in calls if "[fonn: " in model.about(name)] == ["two", "whole", "pipefail"]
    assert "[fonn: pytest (piped run 1 of 2) exited 3" in model["two"].text
    for name in ("whole", "pipefail") if route == "module" else ("whole",):
        assert re.search(r"\[fonn: shortened.*\n\[fonn: pytest exited 1 .*\Z", model[name].text), name
    assert not list(rig.home.glob("tmp/claude-*/fonn-watched/*"))


@pytest.mark.parametrize("route", ROUTES)
def test_permission_rules_match_as_without_fonn(tmp_path, route):
    rules = {"allow": ["Bash(pytest:*)", "Bash(tail:*)"], "deny": ["Bash(pytest 7:*)"]}
    calls = {"allowed": "pytest 3 2>&1 | tail -1", "denied": "pytest 7 2>&1 | tail -1", "asked": "go test 3 | tail -1"}
    rigs = [rig_with_runners(tmp_path / name, {"permissions": rules}, route) for name in ("native", "fonn")]
    rigs[1].install()
    native, model = (rig.play([bash(*call) for call in calls.items()]) for rig in rigs)
    assert model["allowed"].text.startswith(f"{native['allowed'].text}\n[fonn: pytest exited 3")
    for name in ("denied", "asked"):
        assert model[name] == native[name] and model[name].is_error and "summary" not in model[name].text


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("setting", ['mode = "observe"', 'mode = "off"', "watch = false"])
def test_what_adds_nothing(tmp_path, route, setting):
    rig = rig_with_runners(tmp_path, route=route).install()
    rig.configure(setting)
    model = rig.play([bash("run", f"{FAILING} | tail -1")])
    assert model.about("run").strip() == RUN.splitlines()[-1]
    assert ("pytest" in rig.fonn("list")) == ("observe" in setting)
    assert not list(rig.home.glob("tmp/claude-*/fonn-watched/*"))


@pytest.mark.parametrize("route", ROUTES)
def test_beside_a_redactor_that_would_be_passed_by_nothing_is_added_or_archived(tmp_path, route):
    rig = rig_with_runners(tmp_path, route=route).install()
    rig.add_hooks(PostToolUse=[{"hooks": [{"type": "command", "command": "redact", "if": "Bash(pytest:*)"}]}])
    rig.add_program("redact", "cat >/dev/null")
    model = rig.play([bash("passes", f"{FAILING} | tail -1"), bash("fails", f"{FAILING} | tail -1; false")])
    assert "[fonn: " not in model.everything_read() and "pytest" not in rig.fonn("list")
    assert not list(rig.home.glob("tmp/claude-*/fonn-watched/*"))


@pytest.mark.parametrize("route", ROUTES)
def test_on_a_nearly_full_disk_the_pipe_is_whole_and_the_status_is_told(tmp_path, route):
    rig = rig_with_runners(tmp_path, route=route).install()
    rig.add_program("on_a_small_disk", f'mount -t tmpfs -o size=40m tmpfs "$TMPDIR" && exec {rig.claude} "$@"')
    rig.claude = rig.home / "bin" / "on_a_small_disk"
    result = rig.play([bash("run", "pytest 3 4000000 2>&1 | tail -1")])["run"]
    assert (result.text, result.is_error) == ("summary of status 3\n[fonn: pytest exited 3 before the pipe]", False)


def test_the_module_starts_no_python_for_another_pipe_and_none_after_a_run_that_passed(tmp_path):
    rig = rig_with_runners(tmp_path, route="module").install()
    rig.start_fonn_through('tee -a "$HOME/payloads" | "$@"')
    # The variable holds the answer of a Python that the shell has started.
    calls = {"other": 'echo "${__fonn_arming+started}" | tail', "passed": "pytest 0 2>&1 | tail -1"}
    model = rig.play([bash(*call) for call in calls.items()])
    assert model["other"].text == EMPTY and "tool_use_id" not in (rig.home / "payloads").read_text()


@pytest.mark.parametrize("route", ROUTES)
def test_a_session_that_is_cleared_or_not_stored_is_watched(tmp_path, route):
    rig = rig_with_runners(tmp_path, route=route).install()
    model = rig.play([bash("run", "pytest 3 | tail -1")], arguments=["--no-session-persistence"])
    assert "pytest exited 3" in model["run"].text
    with rig.conversation([bash("before", "pytest 4 | tail -1"), [], bash("after", "pytest 5 | tail -1")]) as session:
        for said in ("Run the steps.", "/clear", "Run the steps."):
            session.send(type="user", message={"role": "user", "content": said})
            session.wait_for("result")
    assert "pytest exited 4" in session.model["before"].text and "pytest exited 5" in session.model["after"].text


def test_the_oldest_version_is_watched(tmp_path):
    rig = rig_with_runners(tmp_path).install()
    rig.claude = isolation.installed(OLDER["2.1.121"])
    model = rig.play([bash("run", "pytest 3 2>&1 | tail -1")], arguments=["--allowedTools", "Bash"])
    assert model["run"].text.startswith("summary of status 3\n[fonn: pytest exited 3")
