import json
import subprocess
from pathlib import Path

import pytest
from support import FONN, NOISY, footer_id, run_fonn, write_config

from fonn import __version__, paths
from fonn.commands.cli import COMMANDS
from fonn.engine import archiving
from fonn.settings import Settings
from fonn.store.record import Record, new_id

ORIGINAL = b"first \xff\x00\r\n" + b"the same line\n" * 300 + b"a \x1b[31mred\x1b[0m error\nlast, unterminated"


@pytest.fixture
def output_id():
    return footer_id(run_fonn("filter", "--command", "make \x1b[2J", "--exit-code", "2", stdin=ORIGINAL).stdout)


def test_show_returns_every_byte(output_id):
    result = run_fonn("show", output_id)
    assert (result.stdout, result.stderr) == (ORIGINAL, b"")
    assert run_fonn("show", output_id.upper() + ",").stdout == ORIGINAL


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--lines 1-2", b"first \xff\x00\r\nthe same line\n"),
        ("--lines 303-999", b"last, unterminated"),
        ("--lines 3 -n", b"3:the same line\n"),
        ("--grep red.error", b"302:a \x1b[31mred\x1b[0m error\n"),
        ("--grep ^FIRST|^LAST -i -A 1", b"1:first \xff\x00\r\n2-the same line\n--\n303:last, unterminated\n"),
        ("--grep same --lines 300-303 -C 1", b"300:the same line\n301:the same line\n302-a \x1b[31mred\x1b[0m error\n"),
    ],
)
def test_show_parts(output_id, options, expected):
    assert run_fonn("show", output_id, *options.split()).stdout == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--lines 9-2", "not a range"),
        ("--lines 400-500", "only 303 lines"),
        ("--grep (", "not a regular expression"),
        ("--grep absent", "no line matches"),
    ],
)
def test_show_explains_an_empty_answer(output_id, options, message):
    result = run_fonn("show", output_id, *options.split())
    assert result.returncode and message in result.stderr.decode()


def test_unknown_expired_and_forgotten_ids_are_told_apart(output_id):
    old = Record(id=new_id(), original="old", proposed="", created=1)
    archiving.save(old, Settings())
    run_fonn("forget", output_id)
    for wanted, message in (("zzzzzzzz", "unknown id"), (old.id, "has expired"), (output_id, "fonn forget")):
        result = run_fonn("show", wanted)
        assert (result.returncode, result.stdout) == (1, b"")
        assert message in result.stderr.decode()


def test_show_says_how_to_page_through_what_the_agent_would_cut():
    record = Record(id=new_id(), original="a line of the original\n" * 9_000, proposed="", agent="claude")
    archiving.save(record, Settings())
    whole = run_fonn("show", record.id)
    assert whole.stdout.decode() == record.original
    page = run_fonn("show", record.id, "--lines", whole.stderr.decode().partition("--lines ")[2].partition(",")[0])
    assert (20_000 < len(page.stdout) < 30_000, page.stderr) == (True, b"")


def test_list(output_id):
    assert [(row["id"], row["exit_code"]) for row in json.loads(run_fonn("list", "--json").stdout)] == [(output_id, 2)]
    assert run_fonn("list").stdout.decode().endswith("make \\x1b[2J\n")


def test_reading_an_empty_archive_creates_nothing(home):
    assert b"Nothing is archived yet" in run_fonn("list").stdout
    assert list(home.iterdir()) == []


def test_forget_removes_all_or_nothing(output_id):
    assert run_fonn("forget", output_id, "zzzzzzzz").returncode == 1
    assert run_fonn("forget", "--all").returncode == 1
    assert run_fonn("show", output_id).returncode == 0
    assert run_fonn("forget", "--all", "--yes").stdout == b"Forgot 1 output.\n"
    assert run_fonn("show", output_id).returncode == 1


def test_mode_keeps_the_rest_of_the_config():
    write_config('# mine\r\nMode = "filter" # usual\r\n\r\n[[rules]]\r\ncommand = "x"\r\nnever = true\r\n')
    assert run_fonn("mode", "observe").stdout == run_fonn("mode").stdout == b"observe\n"
    assert Path(paths.config_file()).read_bytes().startswith(b'# mine\r\nMode = "observe" # usual\r\n\r\n[[rules]]')
    assert run_fonn("filter", stdin=NOISY).stdout.decode() == NOISY


def test_a_new_setting_goes_above_the_rules():
    write_config('[[rules]]\ncommand = "x"\nnever = true\n')
    run_fonn("mode", "off")
    assert run_fonn("mode").stdout == b"off\n"


def test_a_mistyped_flag_does_not_swallow_the_output():
    result = run_fonn("filter", "--level", "loud", stdin=NOISY)
    assert (result.returncode, result.stdout.decode()) == (2, NOISY)


def test_version_and_help():
    assert run_fonn("--version").stdout.decode() == f"fonn {__version__}\n"
    listing = run_fonn("--help").stdout.decode()
    assert [name for name in COMMANDS if f"\n  {name} " not in listing] == []


@pytest.mark.posix
def test_completion_in_bash():
    script = 'eval "$(fonn completion bash)"; COMP_WORDS=(fonn install co); COMP_CWORD=2; _fonn_completion fonn; '
    path = f"{Path(FONN).parent}:/usr/bin:/bin"
    result = subprocess.run(["bash", "-c", script + 'echo "${COMPREPLY[*]}"'], capture_output=True, env={"PATH": path})
    assert result.stdout == b"codex copilot\n"
