import json

import pytest
from support import run_fonn, write_config

from fonn import errorlog, hosts
from fonn.settings.loading import load_settings
from fonn.system import launcher

NO_AGENTS = {"PATH": "/nonexistent"}


@pytest.mark.parametrize("answer", [b"n\n", b""])
def test_install_shows_a_diff_and_changes_nothing_without_a_yes(answer, home):
    result = run_fonn("install", "claude", "--mode", "observe", stdin=answer)
    assert b'+mode = "observe"' in result.stdout and b'+    "PostToolUse": [' in result.stdout
    assert (result.returncode, list(home.iterdir())) == (1, [])


@pytest.mark.posix
def test_options_are_saved_and_survive_a_reinstall():
    run_fonn("install", "codex", "--mode", "observe", "--rewrite", stdin="y\n")
    assert b"already installed" in run_fonn("install", "codex").stdout
    assert (load_settings().mode, load_settings().rewrite) == ("observe", ("codex",))
    run_fonn("uninstall", "codex", "--yes")
    assert load_settings().rewrite == ()


def test_a_bare_install_offers_each_agent_that_is_present(home):
    assert b"no agent was found" in run_fonn("install", env=NO_AGENTS).stderr
    for name in (".claude", ".gemini"):
        (home / name).mkdir()
    assert run_fonn("install", stdin="n\ny\n", env=NO_AGENTS).returncode == 0
    assert [(home / name / "settings.json").exists() for name in (".claude", ".gemini")] == [False, True]


def test_uninstall_works_with_a_broken_config(home):
    run_fonn("install", "claude", "--yes")
    write_config("mode = ")
    assert run_fonn("uninstall", "claude", "--yes").returncode == 0
    assert not (home / ".claude").exists()


def problems(**options):
    result = run_fonn("doctor", "--json", **options)
    found = [finding for finding in json.loads(result.stdout)["findings"] if not finding["ok"]]
    assert result.returncode == bool(found)
    return "\n".join(f"{finding['text']} {finding['fix']}" for finding in found)


@pytest.mark.parametrize("name", [name for name in hosts.NAMES if name != "codex"])
def test_doctor_passes_a_new_install_and_counts_nothing(name):
    run_fonn("install", name, "--yes")
    assert problems() == ""
    assert json.loads(run_fonn("list", "--json").stdout) == []


def test_doctor_without_a_hook():
    assert "fonn install" in problems()


def test_doctor_finds_a_project_install(tmp_path):
    run_fonn("install", "claude", "--project", "--yes", cwd=tmp_path)
    assert problems(cwd=tmp_path) == ""


def test_doctor_runs_the_installed_command_and_a_reinstall_mends_it(home):
    run_fonn("install", "claude", "--yes")
    path = home / ".claude" / "settings.json"
    moved = path.read_text().replace(launcher.hook_argv("claude")[3], "/gone/fonn/hook_entry.py")
    moved = moved.replace(launcher.fonn_argv()[0], "/gone/bin/fonn")
    path.write_text(moved)
    assert "did not shorten a sample Run `fonn install claude`" in problems()
    run_fonn("install", "claude", "--yes")
    assert (problems(), "/gone/fonn/hook_entry.py" in path.read_text()) == ("", False)


def test_doctor_names_the_line_of_a_broken_config_and_recent_errors():
    run_fonn("install", "claude", "--yes")
    write_config('\nlevel = "loud"')
    errorlog.record("claude", ValueError("an odd payload"))
    found = problems()
    assert "line 2: level" in found and "ValueError: an odd payload" in found


def test_uninstall_all_leaves_no_agent_with_fonn(home):
    assert b"not installed for any agent" in run_fonn("uninstall", "--all").stdout
    for name in hosts.NAMES:
        run_fonn("install", name, "--yes")
    assert run_fonn("uninstall", "--all", stdin="n\n" * len(hosts.NAMES)).returncode == 1
    result = run_fonn("uninstall", "--all", "--yes")
    assert (result.returncode, result.stdout.count(b"fonn is removed")) == (0, len(hosts.NAMES))
    assert [path for path in home.rglob("*") if path.is_file()] == []


def test_uninstall_all_goes_on_past_a_broken_file(home, tmp_path):
    for name in ("gemini", "pi"):
        run_fonn("install", name, "--yes", "--project", cwd=tmp_path)
    (tmp_path / ".gemini" / "settings.json").write_text("{")
    result = run_fonn("uninstall", "--all", "--yes", "--project", cwd=tmp_path)
    assert (result.returncode, result.stderr.count(b"Error")) == (1, 1)
    assert not (tmp_path / ".pi").exists()


@pytest.mark.parametrize("arguments", [[], ["pi", "--all"]])
def test_uninstall_needs_one_agent_or_all(arguments):
    assert b"or give --all" in run_fonn("uninstall", *arguments).stderr


def test_doctor_gives_an_agent_one_verdict_and_says_what_codex_needs(tmp_path):
    run_fonn("install", "codex", "--yes")
    run_fonn("install", "pi", "--yes")
    run_fonn("install", "pi", "--yes", "--project", cwd=tmp_path)
    with (tmp_path / ".pi" / "extensions" / "fonn.ts").open("a") as extension:
        extension.write("// edited\n")
    report = run_fonn("doctor", cwd=tmp_path).stdout.decode()
    for name in ("codex", "pi"):
        assert f"PROBLEM  {name}" in report and f"ok       {name}" not in report
    assert "the default among them" in report and "rewrit" in report


def test_doctor_mentions_a_projects_rules_until_they_are_trusted(tmp_path):
    run_fonn("install", "pi", "--yes")
    (tmp_path / ".fonn.toml").write_text('disabled = ["pytest"]\n')
    result = run_fonn("doctor", cwd=tmp_path)
    assert result.returncode == 0 and b".fonn.toml is not trusted" in result.stdout
    run_fonn("trust", "--yes", cwd=tmp_path)
    assert b".fonn.toml" not in run_fonn("doctor", cwd=tmp_path).stdout
