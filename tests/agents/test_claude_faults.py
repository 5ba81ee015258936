"""On the real Claude Code, a failure stays a failure for everyone, whatever happens to fonn."""

import json
import subprocess
import sys

import pytest
from agents import isolation
from agents.claude_model import bash, subagent
from agents.claude_rig import ROUTES, Rig, hook
from support import FONN, ROOT

pytestmark = pytest.mark.agent

FAILURES = [bash("small", "noisy 3"), bash("medium", "noisy 3 500"), bash("long", "noisy 3 2000")]
RELEASE = "9d73df5"


@pytest.fixture(params=ROUTES)
def route(request):
    return request.param


@pytest.fixture(scope="module")
def native(tmp_path_factory):
    return Rig(tmp_path_factory.mktemp("c")).play(FAILURES)


def test_a_failed_commit_or_pull_request_is_not_counted_as_made(tmp_path, route):
    rig = Rig(tmp_path, route=route).install()
    rig.add_program(
        "git", 'case $1 in commit) echo "[main 1a2b3c4] Add"; noisy "$3" 2000;; *) /usr/bin/git "$@";; esac'
    )
    rig.add_program("gh", 'echo https://example.test/shop/cart/pull/7; noisy "$4" 2000')
    for status in (1, 0):
        model = rig.play([bash("commit", f"git commit -m {status}"), bash("pull", f"gh pr create -t {status}")])
        assert ". Original: " in model.about("commit") and model["pull"].is_error == bool(status)
        stored = "".join(path.read_text() for path in rig.home.glob(".claude/projects/*/*.jsonl"))
        assert [sign in stored for sign in ('"sha":"1a2b3c4"', '"pr-link"')] == [status == 0] * 2


def test_a_failure_is_an_error_for_the_users_hooks_and_the_stream(tmp_path, route):
    rig = Rig(tmp_path, route=route).install()
    rig.add_hooks(PostToolUse=hook("cat >>~/successes"), PostToolUseFailure=hook("cat >>~/failures"))
    rig.configure('harmless_hooks = ["cat >>~/successes"]')
    model = rig.play(FAILURES[2:], arguments=["--output-format", "stream-json", "--verbose"])
    rows = [json.loads(line) for line in model.printed.splitlines() if '"tool_result"' in line]
    streamed = [(block["content"], block["is_error"]) for row in rows for block in row["message"]["content"]]
    assert streamed == [(model["long"].text, True)] and ". Original: " in model.everything_read()
    assert json.loads((rig.home / "failures").read_text())["error"] == model["long"].text
    assert model["long"].text.startswith("Exit code 3\nstart of the run\n") and not (rig.home / "successes").exists()


def test_a_full_disk_is_told_in_claude_codes_words_and_no_copy_fills_one(tmp_path):
    rig = Rig(tmp_path, route="module").install()
    rig.add_program("on_a_small_disk", f'mount -t tmpfs -o size=40m tmpfs "$TMPDIR" && exec {rig.claude} "$@"')
    rig.claude = rig.home / "bin" / "on_a_small_disk"
    model = rig.play([bash("half", "noisy 3 700000"), bash("full", 'noisy 0; cat /dev/zero >"$TMPDIR/all"')])
    assert model["half"].text.startswith("Exit code 3\nstart of the run\n") and "[fonn" not in model["half"].text
    assert model["full"].is_error and model["full"].text.startswith("Exit code 1\nDisk full: ")
    assert rig.fonn("show", model["full"].text.rpartition(" show ")[2][:8]).startswith("start of the run\n")


@pytest.mark.parametrize("change", ["install claude --yes", "install claude --yes --hooks", "uninstall claude --yes"])
def test_the_install_changes_during_a_failing_command(tmp_path, route, change):
    rig = Rig(tmp_path, route=route).install()
    rig.put_on_path(rig.claude)
    result = rig.play([bash("fails", f"{FONN} {change} >/dev/null; noisy 3 2000 2")])["fails"]
    assert result.is_error and result.text.startswith("Exit code 3\nstart of the run\n")


@pytest.mark.parametrize(
    "fault", ["kill -9 $$", "echo '{'", "echo '[1]'", "exec sleep 600"], ids=["killed", "garbled", "odd", "hung"]
)
def test_the_module_gives_the_native_failure_when_python_fails(tmp_path, native, fault):
    rig = Rig(tmp_path, route="module").install()
    # The module takes its time limit from the first reply.
    start = """printf %s "$payload" | "$@" | sed 's/"replySeconds": [0-9]*/"replySeconds": 1/'"""
    rig.start_fonn_through(
        f'payload=$(cat); case $payload in *Start\\",*) {start};; *) touch "$HOME/failed"; {fault};; esac'
    )
    assert rig.play(FAILURES).results == native.results
    assert (rig.home / "failed").exists()


@pytest.mark.parametrize("fault", ["unwritable archive", "broken settings", "fonn is removed"])
def test_a_broken_fonn_is_harmless(tmp_path, native, route, fault):
    rig = Rig(tmp_path, route=route).install()
    if fault == "unwritable archive":
        # Permissions would not stop root.
        (rig.home / ".local/share/fonn/archive.db").mkdir(parents=True)
    elif fault == "broken settings":
        rig.configure("not TOML")
    else:
        for path in (rig.settings, *rig.module.glob("module.json")):
            path.write_text(path.read_text().replace(sys.executable, "/gone/python").replace(FONN, "/gone/fonn"))
    model = rig.play(FAILURES)
    assert model.results == native.results and "[fonn" not in model.everything_read()


def test_what_the_last_release_installed_is_harmless_and_is_replaced(tmp_path, route):
    rig, package = Rig(tmp_path, route=route), tmp_path / "site" / "fonn"
    package.parent.mkdir()
    archive = subprocess.run(["git", "archive", RELEASE, "fonn", "adapters", "store"], cwd=ROOT, capture_output=True)
    subprocess.run(["tar", "-x", "-C", package.parent], input=archive.stdout, check=True)
    for name in ("adapters", "store"):
        (package.parent / name).rename(package / name)
    if route == "module":
        rig.put_on_path(rig.claude)
    isolation.run([sys.executable, "-m", "fonn", "install", "claude", "--yes"], env=rig.env, cwd=package.parent)
    assert "FAILED" in (rig.module / "hooks/claude_module.js" if route == "module" else rig.settings).read_text()
    package.rename(tmp_path / "release")
    package.symlink_to(ROOT / "fonn")

    model = rig.play([bash("passes", "noisy 0"), *FAILURES])
    assert "[fonn: shortened" in model["passes"].text and "FAILED" not in model.everything_read()
    assert all(model[call.name].is_error and model[call.name].text.startswith("Exit code 3\n") for call in FAILURES)
    assert "out of date" in " ".join(rig.fonn("doctor", status=1).split())

    model = rig.install().play(FAILURES[2:])
    assert "summary of run 3" in model.everything_read() and "0 problems" in rig.fonn("doctor")
    assert set(rig.hooks()) == {"SessionStart", "PostToolUse", "PostToolUseFailure"}
    assert str(package) not in rig.settings.read_text()


def test_a_trap_set_for_the_session_is_not_displaced(tmp_path):
    rig = Rig(tmp_path, route="module").install()
    theirs, ours = hook("""echo "trap 'echo mine \\$?' EXIT" >>"$CLAUDE_ENV_FILE" """), rig.hooks()["SessionStart"]
    for shell, order in (("/bin/bash", theirs + ours), ("/bin/bash", ours + theirs), ("/bin/zsh", theirs + ours)):
        rig.set_hooks(SessionStart=order)
        rig.env["SHELL"] = shell
        text = rig.play(FAILURES[:1])["small"].text
        assert text.startswith("Exit code 3\n") and "mine 3" in text and "[fonn: shortened" in text


def test_a_shell_prefix_in_plain_sh(tmp_path, native):
    rig = Rig(tmp_path, route="module").install()
    rig.add_program("prefix", 'eval "$1"')
    rig.env["CLAUDE_CODE_SHELL_PREFIX"] = str(rig.home / "bin" / "prefix")
    model = rig.play(FAILURES)
    assert "[fonn: shortened" in model["small"].text and model["long"] == native["long"]


def test_two_agents_that_run_one_command_at_once_get_their_own_output(tmp_path):
    rig = Rig(tmp_path, route="module").install()
    wait = "until [ -e second ]; do sleep 0.1; done"
    rig.add_program(
        "meet", f"if mkdir first 2>/dev/null; then {wait}; echo A; else touch second; echo B; fi; noisy 3 900"
    )
    model = rig.play([[subagent("one"), subagent("two")]], [bash("a", "meet"), bash("b", "meet")])
    assert sorted(model[name].text[:13] for name in "ab") == ["Exit code 3\nA", "Exit code 3\nB"]
    assert all("summary of run 3" in model[name].text for name in "ab")


def test_a_command_that_is_killed_at_its_timeout_is_left_alone(tmp_path):
    rig = Rig(tmp_path, route="module", CLAUDE_CODE_DISABLE_BACKGROUND_TASKS="1").install()
    result = rig.play([bash("slow", "noisy 3 200 60", timeout=2_000)])["slow"]
    assert result.is_error and result.text.startswith("Exit code 143\n") and "[fonn" not in result.text


def test_an_interrupted_call_is_left_alone(tmp_path):
    rig = Rig(tmp_path, route="module").install()
    with rig.conversation([bash("interrupted", "noisy 0; touch started; sleep 600")]) as conversation:
        conversation.prompt()
        conversation.wait_until((rig.project / "started").exists)
        conversation.interrupt()
    assert "noisy" not in rig.fonn("list")
