"""A run's log that is read later, and reads that are too long, on the real Claude Code."""

import re

import pytest
from agents.claude_model import Call, bash
from agents.claude_rig import ROUTES, Rig, hook

pytestmark = pytest.mark.agent
WAITING = "waiting for the database to come up"


@pytest.fixture(params=ROUTES)
def rig(request, tmp_path):
    return Rig(tmp_path, {"permissions": {"allow": ["Bash", "Read", "Write"]}}, request.param).install()


def read(name, path, **more):
    return Call(name, {"file_path": path if callable(path) else str(path), **more}, "Read")


def output_file(name):
    return lambda model: re.search(r"/\S+\.output", model[name].text)[0]


def told_as_runs(model):
    return {name for name, result in model.results.items() if "[fonn: " in result.text}


def test_a_plain_view_of_a_log_is_its_run_and_every_other_read_is_exact(rig):
    (rig.project / "fixture.log").write_text(f"{WAITING}\n" * 200)
    log = rig.project / "sub" / "first"
    model = rig.play(
        [
            bash("fails", "cd sub && noisy 3 > first 2>&1"),
            bash("tee", "cd sub && noisy 0 2>&1 | tee ../second | tail -1"),
            bash("cat", "cat first"),
            bash("tail", "cd .. && tail -n 150 second"),
            read("read", log),
            bash("show", lambda model: re.search(r"Original: (.+), optionally", model["read"].text)[1]),
            read("part", log, offset=2, limit=150),
            bash("range", "sed -n 2,150p second"),
            bash("search", "grep waiting second"),
            bash("other", "cat fixture.log"),
            read("read_other", rig.project / "fixture.log"),
        ]
    )
    assert told_as_runs(model) == {"cat", "tail", "read"}
    for name in ("cat", "tail", "read"):
        assert "summary of run" in model[name].text and len(model[name].text) < 1_000
    assert model["show"].text == log.read_text().strip()


def test_a_background_job_and_a_server(rig):
    model = rig.play(
        [
            bash("job", "noisy 3", run_in_background=True),
            bash("view", "yes a line of a file that was asked for | head -200 | cat -n", run_in_background=True),
            bash("redirected", "sleep 1; noisy 0 > job.txt 2>&1", run_in_background=True),
            bash("server", "(noisy 0 1; sleep 1; noisy 0) > server.txt 2>&1 &"),
            bash("wait", "until [ $(cat job.txt server.txt | grep -c summary) = 3 ]; do sleep 1; done 2>/dev/null"),
            read("read", output_file("job")),
            bash("tail", lambda model: f"tail -n 150 {output_file('job')(model)}"),
            read("read_view", output_file("view")),
            bash("cat_job", "cat job.txt"),
            bash("cat_server", "cat server.txt"),
        ]
    )
    assert told_as_runs(model) == {"read", "tail", "cat_job", "cat_server"}
    assert "summary of run 3" in model["read"].text and "exited with code 3" in model["read"].text


def test_a_file_that_was_replaced_is_no_log(rig):
    text = f"{WAITING}\n" * 200
    (rig.project / "fixture").write_text(text)
    model = rig.play(
        [
            bash("runs", "noisy 0 > written.log"),
            bash("job", "noisy 0 0 | tail -n 0 > copied.log &"),
            read("before", rig.project / "written.log"),
            Call("write", {"file_path": str(rig.project / "written.log"), "content": text}, "Write"),
            bash("copy", "cp fixture copied.log"),
            bash("written", "cat written.log"),
            bash("copied", "cat copied.log"),
        ]
    )
    assert told_as_runs(model) == {"before"}
    assert model["written"].text == model["copied"].text == text.strip()


def test_a_log_that_read_cuts_or_refuses(rig):
    model = rig.play(
        [
            bash("runs", "noisy 0 3000 > long 2>&1; noisy 0 20000 > huge 2>&1; cp long data; cp huge more_data"),
            *(read(name, rig.project / name) for name in ("long", "huge", "data", "more_data")),
        ]
    )
    assert told_as_runs(model) == ({"long", "huge"} if rig.route == "module" else {"long"})
    for name in told_as_runs(model):
        assert "summary of run 0" in model[name].text and not model[name].is_error


def test_fonn_stands_back_from_a_log_where_a_hook_may_redact_what_read_gives(rig):
    rig.add_hooks(PostToolUse=[group | {"matcher": "Read"} for group in hook("cat >/dev/null; true mask")])
    model = rig.play(
        [
            bash("runs", "noisy 0 &> short; noisy 0 3000 &> long; noisy 0 20000 &> huge"),
            *(read(name, rig.project / name) for name in ("short", "long", "huge")),
        ]
    )
    assert told_as_runs(model) == set()
    assert "cat " not in rig.fonn("list")


def test_a_long_diff_names_its_files_and_one_that_fits_is_exact(rig):
    for side in ("old", "new"):
        (rig.project / side).mkdir()
        (rig.project / side / "Cargo.lock").write_text("".join(f"{side} {number}\n" for number in range(4_000)))
        (rig.project / side / "oven.py").write_text("".join(f"{side} = {number}\n" for number in range(200)))
    rig.configure("failure_budget = 2000")
    fits = "diff -u old/oven.py new/oven.py; exit 2"
    model = rig.play(
        [bash("fits", fits), bash("lift", "rm ~/.config/fonn/config.toml"), bash("long", "diff -ru old new")]
    )
    assert told_as_runs(model) == {"long"}
    assert "new/Cargo.lock (+4000 -4000) lines 1-8004" in model["long"].text and "+new = 199" in model["long"].text
