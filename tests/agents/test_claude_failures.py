"""Failures on the real Claude Code: the same calls with and without fonn, in each shell, in and out of the sandbox."""

import functools
import re

import pytest
from agents.claude_model import Result, bash, subagent
from agents.claude_rig import Rig

pytestmark = pytest.mark.agent

SHORTENED = {
    "plain": "noisy 3",
    "at_once": "lint",
    "one_word": "fails",
    "quotes": """noisy 3 $LINES_OF_NOISE 0 'a b' "it's" '!x' "$HOME" '*' é\\\\""",
    "lines": "true\nnoisy 3\n",
    "long_command": f"noisy 3 # {'😀 and so on ' * 500}",
    "heredoc": "sh <<'END'\nnoisy 3\nEND",
    "and": "noisy 3 && echo not reached",
    "pipefail": "set -o pipefail; noisy 3 2>&1 | tee /dev/null",
    "exit": "noisy 0; exit 3",
    "subshells": "(exit 4); x=$(exit 5); (noisy 3)",
    "strict": "set -euCf; IFS=:; PATH=$HOME/bin:/usr/bin; noisy 3",
    "no_path": "noisy 0; PATH=/nowhere; exit 3",
    "read_only_names": "set -e; readonly mode=ci size=1; noisy 3",
    "past_a_byte": "noisy 0; exit 259",
    "cd_fails": "cd sub && noisy 3",
}
# No copy is made of these, so they are shortened only while Claude Code leaves them whole.
NOT_COPIED = {
    "exec": "exec noisy 3",
    "small_files": "noisy 0; ulimit -f 1; exit 3",
}
AS_WITHOUT_FONN = {
    "cwd_after_failure": "pwd",
    "short": "noisy 3 2",
    "silent": "false",
    "status": "noisy 3 >/dev/null; echo status=$?",
    "counted": "noisy 3 | wc -l",
    "redirect": "noisy 3 200 >out.txt 2>&1",
    "redirected": "wc -c <out.txt",
    "errexit": "set -e; noisy 3 2; echo after",
    "own_trap": "trap 'echo mine $?' EXIT; noisy 3 2",
    "traced": "set -x; noisy 3 2",
    "traced_exit": "set -x; exit 3",
    "exec_redirect": "noisy 0; exec >log.txt 2>&1; noisy 3",
    "log": "tail -n 1 log.txt",
    "read": "cat out.txt missing.txt",
    "long_read": "cat ~/long.txt missing.txt",
    "files_differ": "noisy 0 200 >new.txt; : >old.txt; diff old.txt new.txt",
    "pipes_differ": "diff <(cat old.txt | cat) <(cat new.txt | cat)",
    "text_differs": "diff new.txt - <<'END'\nother\nEND",
    "opted_out": "FONN_MODE=off noisy 3",
    "no_match": "noisy 0 2; grep nothing out.txt",
    "syntax": "noisy 3 (",
    "cd_passes": "cd sub && noisy 0 2",
    "cwd_after_success": "pwd",
}


def steps():
    return [
        *(bash(name, command) for name, command in (NOT_COPIED | SHORTENED | AS_WITHOUT_FONN).items()),
        *(bash(f"whole_{name}", f"export LINES_OF_NOISE=200; {NOT_COPIED[name]}") for name in NOT_COPIED),
        bash("long_own_trap", "trap 'echo mine $?' EXIT; noisy 3 200"),
        bash("unknown_format", "sh ~/numbers.sh"),
        [bash("first", "noisy 4"), bash("second", "noisy 0"), bash("third", "noisy 4"), bash("other", "ls /missing")],
        subagent("subagent"),
        bash("background", "noisy 5 2000 1", run_in_background=True),
        bash("background_twin", "noisy 5 2000 1"),
        bash("timeout", "noisy 0 200; until [ -e go ]; do sleep 0.1; done; exit 6", timeout=2_000),
        bash("wait", "touch go; sleep 2"),
        bash("last", "true"),
    ]


def play(folder, shell, sandbox, route):
    settings = {"permissions": {"allow": ["Bash"]}, "sandbox": {"enabled": sandbox, "failIfUnavailable": True}}
    rig = Rig(folder, settings, route, SHELL=shell, LINES_OF_NOISE=2_000)
    (rig.home / "numbers.sh").write_text("seq 20000; exit 7")
    (rig.home / "long.txt").write_text("a line of the file\n" * 3_000)
    rig.add_program("fails", "noisy 3")
    # 300 KB, and its end within milliseconds.
    (rig.home / "report.txt").write_text("start of the run\n" + "a warning, again\n" * 18_000 + "summary of run 3\n")
    rig.add_program("lint", "cat ~/report.txt; exit 3")
    if route:
        rig.install()
    model = rig.play(steps(), [bash("in_subagent", "noisy 3 2000")])
    model.results |= rig.play([bash("resumed", "noisy 3")], arguments=["--continue"]).results
    for result in model.results.values():
        result.text = result.text.replace(str(rig.home), "~")
    return rig, model


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    return functools.cache(lambda *how: play(tmp_path_factory.mktemp("c"), *how))


@pytest.fixture(
    scope="module",
    # The routes share the shell's part, so settings hooks are not tried in all four.
    params=[
        *((shell, sandbox, "module") for shell in ("bash", "zsh") for sandbox in (False, True)),
        ("bash", False, "hooks"),
        ("zsh", True, "hooks"),
    ],
    ids=lambda how: "-".join([how[0], "sandbox" if how[1] else "plain", how[2]]),
)
def runs(request, played):
    shell, sandbox, route = request.param
    return played(f"/bin/{shell}", sandbox, None), played(f"/bin/{shell}", sandbox, route)


@pytest.fixture
def native(runs):
    return runs[0][1]


@pytest.fixture
def model(runs):
    return runs[1][1]


def assert_whole_run_is_told(route, model, native, name, status=3):
    assert "summary of run" not in native[name].text and model[name].is_error, name
    if route == "module":
        text = model[name].text
        assert text.startswith(f"Exit code {status}\nstart of the run\n"), name
    else:
        text = model[name].added
        assert model[name].text == native[name].text, name
    assert "summary of run" in text and ". Original: " in text and len(text) < 500, name


def test_failures_are_told_whole_and_keep_their_status(runs, model, native):
    for name in [*SHORTENED, "in_subagent", "resumed"]:
        assert_whole_run_is_told(runs[1][0].route, model, native, name)
    assert_whole_run_is_told(runs[1][0].route, model, native, "background_twin", 5)


def test_everything_else_reads_as_without_fonn(model, native):
    for name in NOT_COPIED | AS_WITHOUT_FONN:
        assert (name, unnumbered(model[name])) == (name, unnumbered(native[name]))


def test_a_failure_that_arrives_whole_needs_no_copy(runs, model):
    for name in NOT_COPIED:
        assert model[f"whole_{name}"].text.startswith("Exit code 3\nstart of the run\n")
        assert (". Original: " in model.about(f"whole_{name}")) == (runs[1][0].route == "module")


def unnumbered(result):
    """The shell counts the line that reads the trap in its messages."""
    return Result(re.sub(r"line \d+:", "line N:", result.text), result.is_error, result.added)


def test_the_commands_own_trap_runs_and_sees_the_status(model):
    assert model["long_own_trap"].text.startswith("Exit code 3\n")
    assert "mine 3" in model["long_own_trap"].text


def test_the_end_of_an_unknown_format_arrives_within_the_budget(model, native):
    result = model["unknown_format"]
    assert "\n20000\n" not in native["unknown_format"].text and result.text.startswith("Exit code 7\n1\n")
    assert "\n20000\n" in model.about("unknown_format") and len(result.added) <= 2_000
    assert result.added or len(result.text) <= 10_000


def test_parallel_calls_get_their_own_status(model, native):
    for name in ("first", "third"):
        assert model[name].text.startswith("Exit code 4\n")
    assert model.everything_read().count("summary of run 4") == 2
    assert model["second"].text.startswith("start of the run\n")
    assert model["other"].text == native["other"].text


def test_background_jobs_keep_their_status(model):
    everything = model.everything_read()
    assert "failed with exit code 5" in everything and "failed with exit code 6" in everything
    assert "exit code 0" not in everything
    assert "background" in model["timeout"].text and "[fonn" not in model["timeout"].text


def test_no_copy_is_left_but_those_of_the_background_jobs(runs):
    rig = runs[1][0]
    assert {path.suffix for path in rig.home.glob("tmp/*/fonn-*")} <= {".5", ".6"}
    assert not (rig.home / ".local/share/fonn/errors.log").exists()


@pytest.mark.parametrize("change", ["uninstall claude", "install claude --no-trap"])
def test_a_resumed_session_makes_no_copy_that_no_hook_would_take(tmp_path, change):
    rig = Rig(tmp_path).install()
    assert rig.play([bash("before", "noisy 3 2000")])["before"].added
    rig.fonn(*change.split(), "--yes")
    assert rig.play([bash("after", "noisy 3 2000")], arguments=["--continue"])["after"].is_error
    assert not list(rig.home.glob("tmp/*/fonn-*"))
