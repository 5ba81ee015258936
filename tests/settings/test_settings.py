from pathlib import Path

import pytest
from support import NOISY, run_fonn, write_config

from fonn import paths, settings
from fonn.engine.observation import Observation
from fonn.engine.pipeline import decide
from fonn.settings.loading import load_settings, load_settings_for_hook

CHATTER = "".join(f"syncing file {name}{n * n}\n" for n in range(80) for name in "ab") + "sync has finished\n"


def test_flags_then_variables_then_the_file(monkeypatch):
    write_config('mode = "off"\nlevel = "strict"\nretention_days = 7\n')
    monkeypatch.setenv("FONN_MODE", "observe")
    monkeypatch.setenv("FONN_LEVEL", "similar")
    loaded = load_settings(mode="filter", level=None)
    assert (loaded.mode, loaded.level, loaded.retention_days, loaded.max_archive_mb) == ("filter", "similar", 7, 500)


@pytest.mark.parametrize(
    "data",
    [
        b'\xef\xbb\xbfmode = "observe"\r\ntrap = false\r\n',
        b"# mine\nMode = 'Observe' # for now\nTRAP = 'off'",
        'mode = "observe"\ntrap = false'.encode("utf-16"),
    ],
)
def test_files_as_editors_save_them(data):
    write_config(data)
    assert (load_settings().mode, load_settings().trap) == ("observe", False)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('mode = "off"\nlevel = ', "line 2"),
        ('mode = "off"\nmode = "filter"\n', "line 2"),
        ('\n\nlevel = "loud"\n', "line 3: level must be one of strict, standard, similar"),
        ("# note\nretension_days = 3\n", "line 2: retension_days is not a setting"),
        ("retention_days = -1", "line 1: retention_days must be a number above 0"),
        ('disabled = ["pytset"]', "line 1: disabled must be one of"),
        (
            '[[rules]]\ncommand = "a"\nnever = true\n[[rules]]\ncommand = "a"\nfold = "("\n',
            "line 6: rule 2 has a broken",
        ),
        ('[[rules]]\ncommand = "a"\n', "line 1: rule 1 needs"),
    ],
)
def test_a_broken_config_names_its_line_and_loses_nothing(text, message):
    write_config(text)
    result = run_fonn("filter", stdin=NOISY)
    assert (result.returncode, result.stdout.decode()) == (0, NOISY)
    assert message in result.stderr.decode()


def test_fonn_home_holds_the_archive_and_the_config(monkeypatch, tmp_path):
    monkeypatch.setenv("FONN_HOME", str(tmp_path))
    assert (paths.archive_file(), paths.config_file()) == (str(tmp_path / "archive.db"), str(tmp_path / "config.toml"))


def test_a_projects_own_config_is_ignored(tmp_path):
    (tmp_path / "config.toml").write_text('mode = "off"')
    assert b"[fonn: " in run_fonn("filter", stdin=NOISY, cwd=tmp_path, env={"XDG_CONFIG_HOME": "."}).stdout


def test_a_rule_folds_lines_of_matching_commands_only():
    write_config("[[rules]]\ncommand = '^\\./sync'\nfold = '^syncing file'\nlabel = 'synced files'\n")
    lines = decide(Observation(CHATTER, command="./sync --all"), load_settings()).text.splitlines()
    assert lines[:2] == ["[fonn: 160 synced files, lines 1-160]", "sync has finished"]
    assert decide(Observation(CHATTER, command="./other"), load_settings()).text == CHATTER


def test_a_rule_never_touches_a_read():
    write_config("[[rules]]\ncommand = ''\nfold = 'syncing'\n")
    assert decide(Observation(CHATTER, command="cat log"), load_settings()).text == CHATTER


def test_a_rule_can_exempt_a_command():
    write_config("[[rules]]\ncommand = 'deploy'\nnever = true\n")
    assert decide(Observation(NOISY, command="make deploy"), load_settings()).stopped_by.name == "mode"


def test_a_pattern_that_backtracks_runs_out_of_time():
    write_config("[[rules]]\ncommand = ''\nfold = '^(a|aa|aaa)+\\1{2}b$'\n")
    text = "a" * 3_000 + "bb\n" + NOISY
    result = run_fonn("filter", stdin=text)
    assert result.stdout.decode() == text
    assert b"ran out of time" in result.stderr


def test_the_hooks_cache_gives_the_same_settings_and_sees_every_edit():
    def described(loaded):
        return {name: getattr(loaded, name) for name in settings.NAMES} | {"rules": list(map(vars, loaded.rules))}

    for mode in ("off", "observe"):
        write_config(f'mode = "{mode}"\ndisabled = ["uv"]\n[[rules]]\ncommand = "x"\nnever = true\n')
        assert [described(load_settings_for_hook()) for _ in ("miss", "hit")] == [described(load_settings())] * 2
    Path(paths.data_dir(), "config.cache").write_text('["half')
    assert load_settings_for_hook().mode == "observe"
