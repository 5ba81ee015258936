"""What the model reads in the real Codex, and what its user is asked."""

import re
from pathlib import Path

import pytest
from agents.codex_model import direct, poll, script, scripted
from agents.codex_rig import Codex
from hosts.events import label
from support import FONN, NOISY, footer_id, run_fonn

pytestmark = pytest.mark.agent

PATIENT = {"yield_time_ms": 30_000}
ESCALATED = {"sandbox_permissions": "require_escalated", "justification": "It needs the network."}
# `make STATUS [TIMES [THEN]]` prints copies of the noise, then runs THEN.
MAKE = """#!/bin/sh
for copy in $(seq "${2:-1}"); do cat ~/noise; echo "warning: copy $copy is stale"; done
eval "${3:-$THEN}"
exit "$1"
"""
WHERE = "#!/bin/sh\ncat ~/noise; touch ~/outside 2>/dev/null && echo free || echo confined\n"

# The command ends only once the script has seen its progress.
ANSWERS_A_LONG_RUN = """// @exec: {"yield_time_ms": 300000}
const results = [await tools.exec_command({cmd: "THEN='until [ -e seen ]; do sleep 0.2; done; echo over' make 2"})];
while (results.at(-1).exit_code === undefined) {
    if (results.at(-1).output) await tools.exec_command({cmd: "touch seen"});
    results.push(await tools.write_stdin({session_id: results[0].session_id, chars: ""}));
}
text(results);"""


def printed(times=1):
    return "".join(f"{NOISY}warning: copy {copy + 1} is stale\n" for copy in range(times))


def codex_with_fonn(home, *flags, **options):
    codex = Codex(home, **options)
    codex.write("noise", NOISY)
    codex.write("bin/make", MAKE)
    for name in ("pytest", "jest", "mypy", "tox"):
        codex.write(f"bin/{name}", WHERE)
    codex.install(*flags)
    return codex


def original(codex, text):
    return run_fonn("show", footer_id(text), env={"HOME": str(codex.home)}).stdout.decode()


def is_shortened(text):
    return "[fonn: shortened" in text and text.count("waiting for the database") < 20


def show_last(name):
    """The footer's own command, run by the model inside the sandbox."""
    return lambda model: direct(name, re.findall(r"Original: (\S+ show \w+)", str(model.read))[-1], **PATIENT)


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    codex = codex_with_fonn(tmp_path_factory.mktemp("codex"))
    codex.write("facts", "".join(f"error: value {number} of the table is out of range\n" for number in range(400)))
    codex.write("edge", "".join(f"ошибка: значение {label(number)} вне диапазона\n" for number in range(150)))
    return codex, codex.exec(
        [
            direct("passing", "make 0", **PATIENT),
            direct("failing", "make 2", **PATIENT),
            show_last("show"),
            direct("read", "cat ~/noise", **PATIENT),
            direct("cut", "make 2 8", **PATIENT),
            direct("huge", "make 2 30", **PATIENT),
            direct("too_long", "make 2 1 'tee <~/facts'", **PATIENT),
            direct("nearly_too_long", "make 2 1 'tee <~/edge'", **PATIENT),
            direct("started", "echo early; sleep 3; make 3", yield_time_ms=250),
            poll("polled"),
            scripted("script", "make 2"),
        ]
    )


@pytest.mark.parametrize(("name", "status"), [("passing", 0), ("failing", 2)])
def test_a_direct_call_is_shortened_with_its_status(plain, name, status):
    codex, model = plain
    assert model.read[name].startswith(f"Process exited with code {status}\nOutput:\nstart of the run\n")
    assert is_shortened(model.read[name]) and original(codex, model.read[name]) == printed()


def test_reads_and_the_footers_command_arrive_exactly(plain):
    assert plain[1].read["show"].endswith("Output:\n" + printed())
    assert plain[1].read["read"].endswith("Output:\n" + NOISY)


def test_what_codex_cut_is_taken_from_its_transcript(plain):
    codex, model = plain
    assert "warning: copy 4 is stale" in model.read["cut"] and original(codex, model.read["cut"]) == printed(8)
    assert "The part that the agent kept" in model.read["huge"] and "copy 30 is stale" in model.read["huge"]


def test_a_replacement_is_sent_only_if_codex_shows_it_whole(plain):
    codex, model = plain
    assert model.read["too_long"].endswith("Output:\n" + printed() + (codex.home / "facts").read_text())
    assert (codex.home / "edge").read_text() in model.read["nearly_too_long"]
    assert is_shortened(model.read["nearly_too_long"])


def test_the_last_chunk_of_a_long_run_is_shortened(plain):
    assert plain[1].read["polled"].startswith("Process exited with code 3\n") and is_shortened(plain[1].read["polled"])


def test_a_script_gets_the_original(plain):
    assert plain[1].output("script") == printed() and plain[1].results("script")[-1]["exit_code"] == 2


def test_an_untrusted_hook_does_not_run_and_doctor_says_so(home):
    codex = Codex(home)
    codex.write("noise", NOISY)
    codex.write("bin/make", MAKE)
    assert "/hooks" in codex.fonn("install", "codex", "--yes", "--rewrite").stdout
    assert codex.exec([direct("call", "make 2", **PATIENT)]).read["call"].endswith(printed())
    assert "not trusted yet" in codex.fonn("doctor").stdout
    codex.trust_hooks()
    assert (done := codex.fonn("doctor")).returncode == 0, done.stdout


def test_a_removed_fonn_leaves_codex_working(home):
    codex = codex_with_fonn(home, "--rewrite")
    hooks = home / ".codex/hooks.json"
    hooks.write_text(hooks.read_text().replace(str(Path(FONN).parent), str(home / "removed")))
    codex.trust_hooks()
    read = codex.exec([direct("call", "make 2", **PATIENT)]).read["call"]
    assert "exited with code 2" in read and read.endswith("Output:\n" + printed())


@pytest.fixture(scope="module")
def rewriting(tmp_path_factory):
    codex = codex_with_fonn(tmp_path_factory.mktemp("codex"), "--rewrite")
    codex.write(".bashrc", "tox() { echo the function; }\n")
    codex.write("project/sub/json.py", "raise SystemExit('the wrong module')\n")
    return codex, codex.exec(
        [
            scripted("passing", "make 0"),
            scripted("failing", "cd sub && PYTHONPATH=. make 2"),
            show_last("show"),
            direct("direct", "make 2 30", **PATIENT),
            script("slow", ANSWERS_A_LONG_RUN),
            scripted("piped", "make 0 | wc -l"),
            scripted("terminal", "jest", tty=True),
            scripted("function", "tox"),
            scripted("sandbox", "pytest"),
            scripted("reach", "find ~/.local/share/fonn ~/.config/fonn -maxdepth 1 -writable"),
        ]
    )


@pytest.mark.parametrize(("name", "status"), [("passing", 0), ("failing", 2)])
def test_in_code_mode_a_rewritten_runner_is_shortened_with_its_status(rewriting, name, status):
    codex, model = rewriting
    assert model.results(name)[-1]["exit_code"] == status
    assert is_shortened(model.output(name)) and original(codex, model.output(name)) == printed()


def test_the_footers_command_works_in_the_sandbox(rewriting):
    assert rewriting[1].read["show"].endswith("Output:\n" + printed())


def test_a_long_run_shows_its_progress(rewriting):
    codex, model = rewriting
    *running, ended = model.results("slow")
    assert original(codex, "".join(result["output"] for result in running)) == printed()
    assert ended["exit_code"] == 2 and model.output("slow").endswith("RE]\nover\n")


def test_a_rewritten_direct_call_is_filtered_once_and_kept_whole(rewriting):
    codex, model = rewriting
    assert "Process exited with code 2" in model.read["direct"] and model.read["direct"].count("[fonn: shortened") == 1
    assert original(codex, model.read["direct"]) == printed(30)


def test_pipes_terminals_and_functions_work_as_before(rewriting):
    model = rewriting[1]
    assert model.output("piped") == "203\n"
    assert model.output("terminal") == (NOISY + "confined\n").replace("\n", "\r\n")
    assert model.output("function") == "the function\n"


def test_the_sandbox_stays_and_opens_neither_archive_nor_settings(rewriting):
    model = rewriting[1]
    assert is_shortened(model.output("sandbox")) and "confined" in model.output("sandbox")
    assert model.output("reach") == f"{rewriting[0].home}/.local/share/fonn/spool\n"


def test_in_a_read_only_sandbox_the_output_passes_through(home):
    model = codex_with_fonn(home, "--rewrite", trusts_project=False).exec(
        [scripted("script", "make 2"), direct("direct", "make 2", **PATIENT)]
    )
    assert model.output("script") == printed() and model.results("script")[-1]["exit_code"] == 2
    assert is_shortened(model.read["direct"])


def test_an_install_in_one_project_works_there(home):
    codex = codex_with_fonn(home, "--rewrite", "--project")
    # A project's table is laid over the user's, so /tmp stays closed and only the spool can take the original.
    assert is_shortened(output := codex.exec([scripted("call", "pytest")]).output("call")) and "confined" in output
    assert (done := codex.fonn("doctor")).returncode == 0, done.stdout


def test_execution_rules_hold(home):
    codex = codex_with_fonn(home, "--rewrite")
    rule = 'prefix_rule(pattern=[{}], decision="{}")\n'.format
    codex.write(".codex/rules/default.rules", rule('"pytest"', "allow") + rule('"jest"', "prompt"))
    codex.write("project/.codex/rules/team.rules", rule('"my" + "py"', "forbidden"))
    steps = [scripted(name, name) for name in ("pytest", "jest", "tox")]
    steps += [scripted("mypy", "true && mypy", workdir=str(home)), scripted("path", f"{codex.tools}/mypy")]
    model, asked = codex.converse(steps)
    assert model.output("pytest") == NOISY + "free\n"
    assert asked == ["/bin/bash -lc jest"]
    assert "forbids" in model.read["mypy"] and "forbids" in model.read["path"]
    assert is_shortened(model.output("tox"))

    codex.write(".codex/rules/default.rules", rule('"fonn"', "allow"))
    assert codex.exec([scripted("tox", "tox")]).output("tox") == NOISY + "confined\n"


def test_on_request_still_asks(home):
    codex = codex_with_fonn(home, "--rewrite")
    model, asked = codex.converse(
        [scripted("escalated", "pytest", **ESCALATED), scripted("dangerous", "rm -rf build && pytest")], "decline"
    )
    assert asked == [f"/bin/bash -lc '{before}{FONN} run -- pytest'" for before in ("", "rm -rf build && ")]
    assert all("rejected" in text for text in model.read.values())


def test_never_still_refuses(home):
    steps = [scripted("escalated", "pytest", **ESCALATED), scripted("plain", "pytest")]
    model, asked = codex_with_fonn(home, "--rewrite").converse(steps, approvalPolicy="never")
    assert not asked and "cannot ask for escalated permissions" in model.read["escalated"]
    assert is_shortened(model.output("plain")) and "confined" in model.output("plain")


@pytest.mark.parametrize(
    "policy", ["untrusted", {"granular": {"sandbox_approval": True, "rules": True, "mcp_elicitations": True}}]
)
def test_the_other_policies_get_no_rewrite(home, policy):
    steps = [scripted("call", "pytest", **ESCALATED)]
    model, asked = codex_with_fonn(home, "--rewrite").converse(steps, approvalPolicy=policy)
    assert asked == ["/bin/bash -lc pytest"] and model.output("call") == NOISY + "free\n"
