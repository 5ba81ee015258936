"""A user's and a team's `[[formats]]`, and `fonn formats`."""

import json
import re

import pytest
from support import ROOT, case_text, run_fonn, write_config

import fonn
from fonn import hosts
from fonn.settings import SettingsError
from fonn.settings.loading import load_settings, load_settings_for_hook

GUIDE = (ROOT / "docs" / "your-own-tool.md").read_text(encoding="utf-8")
TABLE = re.search(r"```toml\n(.*?)```", GUIDE, re.DOTALL)[1]
ROWS = "".join(f"fetchit: got {'pad' * (n % 7 + 1)}-{n * n} ({n % 9} kB)\n" for n in range(100))
OUTPUT = ROWS + "fetchit: 100 packages installed\n"
FOLDED = "[fonn: 100 downloads, lines 1-100]"
MATCH = r"match = 'fetchit: got \S+ \(\d+ kB\)'"


def filtered(text=OUTPUT, **options):
    return run_fonn("filter", "--command", "./setup.sh", stdin=text, **options).stdout.decode()


def hook(home, text=OUTPUT):
    return run_fonn("hook", "claude", stdin=json.dumps(hosts.load("claude").sample(text, "./setup.sh", str(home))))


def printed(done):
    return (done.stdout + done.stderr).decode().replace("\r\n", "\n")


def test_the_guides_example_prints_what_the_guide_says():
    write_config(TABLE)
    done = run_fonn("formats", "fetchit")
    assert (done.returncode, printed(done)) == (0, re.search(r"```text\n(.*?)```", GUIDE, re.DOTALL)[1])


def test_a_table_works_in_the_command_the_library_and_a_hook_with_its_cache(home):
    assert FOLDED not in filtered()
    write_config(TABLE)
    assert FOLDED in filtered()
    assert FOLDED in fonn.shorten(OUTPUT).text
    assert [FOLDED.encode() in hook(home).stdout for _ in range(2)] == [True, True]
    assert json.dumps(load_settings_for_hook().formats) == json.dumps(load_settings().formats)
    assert b"work for fetchit" in run_fonn("explain", stdin=OUTPUT).stdout


def test_the_list_has_the_folds_that_know_no_tool():
    assert re.search(r"(?m)^ *identical +Python +built in", printed(run_fonn("formats")))
    assert "identical is written in Python" in printed(run_fonn("formats", "identical"))


def test_a_table_leaves_a_read_alone():
    write_config(TABLE)
    assert fonn.shorten(OUTPUT, "cat setup.log").text == OUTPUT


def test_a_table_can_be_disabled():
    write_config(TABLE)
    assert FOLDED not in filtered(env={"FONN_DISABLED": "fetchit"})
    write_config('disabled = ["fetchit"]\n' + TABLE)
    assert FOLDED not in filtered()
    assert re.search(r"fetchit +table +\S.*config.toml +disabled", printed(run_fonn("formats")))


def test_a_table_takes_the_place_of_the_built_in_format_of_its_name():
    assert "[fonn: repeated " in filtered(case_text("yamllint/parsable"))
    write_config(TABLE.replace('"fetchit"', '"yamllint"'))
    assert "[fonn: repeated " not in filtered(case_text("yamllint/parsable"))
    assert FOLDED in filtered()


def test_a_teams_table_counts_once_it_is_trusted(tmp_path):
    (tmp_path / ".fonn.toml").write_text(TABLE)
    assert FOLDED not in filtered(cwd=tmp_path)
    assert "The format fetchit has a cue" in printed(run_fonn("explain", stdin=OUTPUT, cwd=tmp_path))
    assert re.search(r"fetchit .*\.fonn.toml +not trusted", printed(run_fonn("formats", cwd=tmp_path)))
    assert run_fonn("formats", "fetchit", ".fonn.toml", cwd=tmp_path).returncode == 0

    assert b"It adds the format fetchit." in run_fonn("trust", "--yes", cwd=tmp_path).stdout
    assert [FOLDED in filtered(cwd=tmp_path) for _ in range(2)] == [True, True]
    (tmp_path / ".fonn.toml").write_text(TABLE.replace("downloads", "rows"))
    assert "[fonn: 100" not in filtered(cwd=tmp_path)


def test_the_guard_keeps_the_error_that_a_loose_table_would_hide(tmp_path):
    loose = TABLE.replace(MATCH, "match = 'fetchit: .*'").replace("got right-pad (9 kB)", "error: got right-pad twice")
    write_config(loose)
    assert "error: no room" in filtered(ROWS + "fetchit: error: no room\n" + OUTPUT)
    write_config(loose.replace("label = ", "keep = []\nlabel = "))
    report = printed(run_fonn("formats", "fetchit"))
    assert "the guard refused" in report
    assert "must be hidden, and stayed: got right-pad" in report


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('"deps.txt:9"', '"got left-pad"', "must stay, and did not: got left-pad"),
        ('"deps.txt:9"', '"deps.txt:77"', "keeps names text that is not in the sample: deps.txt:77"),
        ('cues = "fetchit: "', 'cues = "fetch it"', "none of the table's cues is in it"),
        ("totals =", "sign = 'fetchit 2'\ntotals =", "no line matches the table's sign"),
        ('"downloads"', '"downloads, all passed"', "the label gives a verdict"),
        ("fetchit install", "cat setup.log", "left alone"),
        (TABLE[TABLE.index("[[formats.samples]]") :], "", "has no samples"),
    ],
)
def test_a_check_that_fails_says_why(old, new, said):
    write_config(TABLE.replace(old, new))
    done = run_fonn("formats", "fetchit")
    assert done.returncode == 1
    assert said in printed(done)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("totals =", "total =", "line 4: format fetchit: total is not a key; did you mean totals?"),
        ("label =", "errors = 'E.*'\nlabel =", "line 7: format fetchit: rows[1].errors is not a key of rows; move it"),
        ('"fetchit: "', "3", "line 3: format fetchit: cues must be a string or a list of strings, not 3"),
        ('"fetchit: "', '""', "cues has a blank entry"),
        ('name = "fetchit"', "", "line 1: format 1: needs the key name"),
        ('"fetchit"', '"rules"', "name cannot be any of"),
        ('"fetchit"', '"fetch it"', "name must start with a letter"),
        (MATCH, "match = 'got ('", "line 8: format fetchit: rows[1].match has the broken pattern 'got ('"),
        (MATCH, "match = ['got', ' *\\S.*']", "rows[1].match takes any text with ' *\\S.*'"),
        (MATCH, "match = 'got {size}'", "rows[1].match uses {size}, which is not among the patterns"),
        (MATCH, 'match = "got\\nit"', "has a line break"),
        (MATCH, "", "line 6: format fetchit: rows[1] needs the key match"),
        (MATCH, f"{MATCH}\nkeep = 'all'", "rows[1].keep may hold first, last"),
        (MATCH, f"{MATCH}\nuntil = 'end'", "rows[1].until needs after"),
        ('"downloads"', '"3 downloads"', "rows[1].label must say in words, with no digit"),
        ("?P<place>", "", "line 11: format fetchit: diagnostics[1].match needs a group (?P<place>...)"),
        ("hides =", "exit_code = true\nhides =", "samples[1].exit_code must be a whole number, not True"),
        ("[[formats]]", "[formats]", "formats must be written as [[formats]] tables"),
        ("[[formats]]", TABLE + "[[formats]]", "name is that of an earlier format"),
    ],
)
def test_a_wrong_table_gets_its_file_key_and_cause(old, new, said):
    path = write_config(TABLE.replace(old, new))
    with pytest.raises(SettingsError) as raised:
        load_settings()
    assert str(raised.value).startswith(f"{path}, line ")
    assert said in str(raised.value)


def test_in_a_hook_a_wrong_table_gets_silence(home):
    write_config(TABLE.replace(MATCH, "match = '.*'"))
    done = hook(home)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


def test_a_pattern_that_backtracks_runs_out_of_time(home):
    write_config(TABLE.replace(MATCH, "match = '(a|aa)+b'"))
    text = OUTPUT + "a" * 200 + "\n"
    assert hook(home, text).stdout == b""
    assert fonn.shorten(text).text == text
    assert "'(a|aa)+b' in your formats ran out of time" in printed(run_fonn("doctor"))


def test_other_spellings_of_the_file_give_the_same_table():
    write_config(TABLE)
    plain = load_settings().formats
    other = (
        TABLE.replace("label =", "Label =")
        .replace('"fetchit"', '"FetchIt"')
        .replace("[[formats.rows]]", "[formats.rows]")
    )
    write_config("\ufeff" + other.replace("\n", "\r\n"))
    assert load_settings().formats == plain


def test_the_list_and_a_built_in_tables_file():
    assert re.search(r"\npytest +Python +built in\n.*\nuv +table +built in\n", printed(run_fonn("formats")), re.DOTALL)
    assert printed(run_fonn("formats", "uv", ROOT / "adapters" / "ops" / "git.toml")).count(", sample 1: ok") == 2


@pytest.mark.parametrize(
    ("wanted", "said"), [("pytest", "written in Python"), ("nope", "no format nope"), ("no.toml", "cannot be read")]
)
def test_what_cannot_be_checked(wanted, said):
    done = run_fonn("formats", wanted)
    assert done.returncode == 1
    assert said in printed(done)
