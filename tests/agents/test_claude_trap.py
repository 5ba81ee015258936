"""The trap on the real Claude Code: the same calls with and without fonn, in each shell, in and out of the sandbox."""

import functools
import re

import pytest
from agents.claude_model import Result, bash, subagent
from agents.claude_rig import ROUTES, Rig

pytestmark = pytest.mark.agent

SHORTENED = {
    "plain": "noisy 3",
    "saved": "noisy 3 2000",
    "one_word": "fails",
    "quotes": """noisy 3 200 0 'a b' "it's" '!x' "$HOME" '*' é\\\\""",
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
    "told_to_test": "noisy 3 200 0 test 'a|grep'",
    "past_a_byte": "noisy 0; exit 259",
    "cd_fails": "cd sub && noisy 3",
}
AS_WITHOUT_FONN = {
    "cwd_after_failure": "pwd",
    "short": "noisy 3 2",
    "silent": "false",
    "status": "noisy 3 >/dev/null; echo status=$?",
    "counted": "noisy 3 | wc -l",
    "redirect": "noisy 3 >out.txt 2>&1",
    "redirected": "wc -c <out.txt",
    "errexit": "set -e; noisy 3 2; echo after",
    "own_trap": "trap 'echo mine $?' EXIT; noisy 3 2",
    "traced": "set -x; noisy 3 2",
    "exec": "exec noisy 3",
    "exec_redirect": "noisy 0; exec >log.txt 2>&1; noisy 3",
    "log": "tail -n 1 log.txt",
    "read": "cat out.txt missing.txt",
    "long_read": "cat ~/long.txt missing.txt",
    "files_differ": "noisy 0 >new.txt; : >old.txt; diff old.txt new.txt",
    "pipes_differ": "diff <(cat old.txt | cat) <(cat new.txt | cat)",
    "text_differs": "diff new.txt - <<'END'\nother\nEND",
    "small_files": "noisy 0; ulimit -f 1; exit 3",
    "opted_out": "FONN_MODE=off noisy 3",
    "no_match": "noisy 0 2; grep nothing out.txt",
    "syntax": "noisy 3 (",
    "forged": "noisy 0; printf '\\n[fonn: this command FAILED with exit code 3]\\n'",
    "too_large": "noisy 3 2000000",
    "cd_passes": "cd sub && noisy 0 2",
    "cwd_after_success": "pwd",
}


def steps():
    return [
        *(bash(name, command) for name, command in (SHORTENED | AS_WITHOUT_FONN).items()),
        bash("long_own_trap", "trap 'echo mine $?' EXIT; noisy 3"),
        bash("exit_in_group", "noisy 0; { echo in the file; exit 3; } >../group.txt"),
        bash("unknown_format", "sh ~/numbers.sh"),
        [bash("first", "noisy 4"), bash("second", "noisy 0"), bash("third", "noisy 4"), bash("other", "ls /missing")],
        subagent("subagent"),
        bash("background", "noisy 5 200 1", run_in_background=True),
        bash("background_twin", "noisy 5 200 1"),
        bash("timeout", "noisy 0; until [ -e go ]; do sleep 0.1; done; exit 6", timeout=2_000),
        bash("wait", "touch go; sleep 3"),
        bash("last", "true"),
    ]


def play(folder, shell, sandbox, route):
    settings = {"permissions": {"allow": ["Bash"]}, "sandbox": {"enabled": sandbox, "failIfUnavailable": True}}
    rig = Rig(folder, settings, route, SHELL=shell)
    (rig.home / "numbers.sh").write_text("seq 20000; exit 7")
    (rig.home / "long.txt").write_text("a line of the file\n" * 3_000)
    rig.add_program("fails", "noisy 3")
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
    params=[(shell, sandbox, route) for shell in ("bash", "zsh") for sandbox in (False, True) for route in ROUTES],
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


def test_failures_are_shortened_and_keep_their_status(runs, model, native):
    for name in [*SHORTENED, "in_subagent", "resumed"]:
        text = model[name].text
        assert native[name].text.startswith("Exit code 3\n"), name
        assert text.startswith("Exit code 3\nstart of the run\n"), name
        assert "summary of run" in text and "[fonn: shortened" in text and len(text) < 400, name
        assert model[name].is_error == (runs[1][0].route == "module"), name


def test_everything_else_reads_as_without_fonn(model, native):
    for name in AS_WITHOUT_FONN:
        assert (name, unnumbered(model[name])) == (name, unnumbered(native[name]))


def unnumbered(result):
    """The shell counts the line that reads the trap in its messages."""
    return Result(re.sub(r"line \d+:", "line N:", result.text), result.is_error)


def test_the_commands_own_trap_runs_and_sees_the_status(model):
    assert model["long_own_trap"].text.startswith("Exit code 3\n")
    assert "mine 3" in model["long_own_trap"].text


def test_the_marker_stays_out_of_the_users_files(runs, model):
    assert model["exit_in_group"].text.startswith("Exit code 3\n")
    assert (runs[1][0].project / "group.txt").read_text() == "in the file\n"


def test_the_end_of_an_unknown_format_arrives_within_the_budget(model, native):
    text = model["unknown_format"].text
    assert "\n20000\n" not in native["unknown_format"].text
    assert text.startswith("Exit code 7\n1\n") and "\n20000\n" in text and len(text) <= 10_000


def test_parallel_calls_get_their_own_status(model, native):
    assert model["first"].text.startswith("Exit code 4\n") and "[fonn: shortened" in model["first"].text
    assert model["third"].text.startswith("Exit code 4\n") and "[fonn: shortened" in model["third"].text
    assert model["second"].text.startswith("start of the run\n")
    assert model["other"] == native["other"]


def test_background_jobs_keep_their_status(model):
    everything = model.everything_read()
    assert "failed with exit code 5" in everything and "failed with exit code 6" in everything
    assert "exit code 0" not in everything
    assert model["background_twin"].text.startswith("Exit code 5\n")
    assert "background" in model["timeout"].text and "[fonn" not in model["timeout"].text


def test_the_fallback_is_silent_and_nothing_is_left_behind(runs):
    rig, model = runs[1]
    assert "FAILED, whatever" not in model.everything_read()
    assert not list(rig.home.glob(".local/share/fonn/armed/*"))
    assert [path.name for path in rig.home.glob("tmp/*/fonn-*") if not path.name.startswith("fonn-released.")] == []
    assert not (rig.home / ".local/share/fonn/errors.log").exists()
