"""Installing into Codex, and what `fonn doctor` then finds. tests/agents checks trust against the real Codex."""

import json
import tomllib
from pathlib import Path

import pytest
from support import run_fonn

from fonn import hosts, paths
from fonn.install.plan import Setup
from fonn.settings.loading import load_settings

CONFIG = '# mine\nmodel = "o"  # why\n\n[sandbox_workspace_write]\nwritable_roots = ["/srv/cache"]\n'
HOOKS = '{\n\t"hooks": {"PostToolUse": [{"hooks": [{"type": "command", "command": "logger"}]}]}\n}\n'


@pytest.fixture
def folder(home):
    (home / ".codex").mkdir()
    (home / ".codex/config.toml").write_text(CONFIG)
    (home / ".codex/hooks.json").write_text(HOOKS)
    return home / ".codex"


def fonn(verb, *flags, **options):
    done = run_fonn(verb, "codex", "--yes", *flags, **options)
    assert done.returncode == 0, done.stderr
    return " ".join(done.stdout.decode().split())


def events(folder):
    return list(json.loads((folder / "hooks.json").read_text())["hooks"])


def problems(project=None):
    return " | ".join(problem.what for problem in hosts.load("codex").problems(Setup(load_settings(), project)))


def test_trust_and_the_rewrite_are_explained_and_the_config_is_not_touched(folder):
    said = fonn("install")
    assert "/hooks" in said and "shortens nothing" in said and "rewrit" in said
    assert events(folder) == ["PostToolUse"] and (folder / "config.toml").read_text() == CONFIG
    assert problems() == "Codex skips fonn's PostToolUse hook, which you have not trusted yet"


@pytest.mark.posix
def test_rewriting_opens_the_spool_and_nothing_else(folder):
    assert paths.spool_dir() in fonn("install", "--rewrite")
    assert events(folder) == ["PostToolUse", "PreToolUse"]
    assert tomllib.loads((folder / "config.toml").read_text()) == {
        "model": "o",
        "sandbox_workspace_write": {"writable_roots": ["/srv/cache", paths.spool_dir()]},
    }
    assert Path(paths.spool_dir()).stat().st_mode & 0o777 == 0o700
    fonn("install", "--no-rewrite")
    assert events(folder) == ["PostToolUse"] and (folder / "config.toml").read_text() == CONFIG


@pytest.mark.posix
def test_uninstall_restores_both_files(folder):
    fonn("install", "--rewrite")
    fonn("uninstall")
    assert ((folder / "config.toml").read_text(), (folder / "hooks.json").read_text()) == (CONFIG, HOOKS)


@pytest.mark.posix
def test_a_project_install_leaves_the_users_files_alone(folder, tmp_path):
    fonn("install", "--project", "--rewrite", cwd=tmp_path)
    assert paths.spool_dir() in (tmp_path / ".codex/config.toml").read_text()
    assert ((folder / "config.toml").read_text(), (folder / "hooks.json").read_text()) == (CONFIG, HOOKS)


def test_codex_home_is_honoured(home):
    fonn("install", env={"CODEX_HOME": str(home / "it's here")})
    assert events(home / "it's here") == ["PostToolUse"] and not (home / ".codex").exists()


def test_a_project_must_be_trusted_too_and_two_installs_clash(folder, tmp_path):
    fonn("install", "--project", cwd=tmp_path)
    assert events(tmp_path / ".codex") == ["PostToolUse"] and "does not trust this project" in problems(tmp_path)
    (folder / "config.toml").write_text(f'[projects.{json.dumps(str(tmp_path))}]\ntrust_level = "trusted"\n')
    assert "this project" not in problems(tmp_path) and "twice" not in problems(tmp_path)
    fonn("install")
    assert "installed twice" in problems(tmp_path)


@pytest.mark.posix
@pytest.mark.parametrize(
    ("config", "found"),
    [
        ("features.hooks = false", "hooks are turned off"),
        ('hooks.state."HOOKS:post_tool_use:1:0".enabled = false', "PostToolUse hook is disabled"),
        ('hooks.state."HOOKS:post_tool_use:1:0".trusted_hash = "sha256:0"', "has changed since you trusted it"),
        ("approval_policy.granular.rules = true", "approval policy is granular"),
        ('default_permissions = "mine"', "profile mine does not let"),
    ],
)
def test_what_keeps_the_hook_from_working_is_named(folder, home, config, found):
    fonn("install", "--rewrite")
    assert found not in problems()
    (folder / "config.toml").write_text(config.replace("HOOKS", str(folder / "hooks.json")))
    assert found in problems()


@pytest.mark.posix
@pytest.mark.parametrize(
    ("flags", "typed", "is_asked", "rewrites"),
    [
        ([], "y\ny\n", True, True),
        ([], "y\n\n", True, False),
        ([], "y\n", True, False),
        (["--yes"], "y\n", False, False),
        (["--no-rewrite"], "y\ny\n", False, False),
    ],
)
def test_install_offers_the_rewrite_and_says_what_is_missed_without_it(folder, flags, typed, is_asked, rewrites):
    done = run_fonn("install", "codex", *flags, stdin=typed)
    said = " ".join(done.stdout.decode().split())
    assert done.returncode == 0 and "fonn shortens nothing on most Codex models" in said
    assert ("Turn on the rewrite?" in said) == is_asked
    assert ("PreToolUse" in events(folder), load_settings().rewrite == ("codex",)) == (rewrites, rewrites)
