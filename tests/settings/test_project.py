"""Team rules: a project's `.fonn.toml`, which counts only while it is trusted."""

import json

import pytest
from support import case_text, run_fonn, write_config

from fonn import hosts, settings
from fonn.hosts import dispatcher

CHATTER = "".join(f"syncing file {n * n}\n" for n in range(200)) + "sync has finished\n"
RULE = "[[rules]]\ncommand = 'sync'\nfold = '^syncing '\nlabel = 'synced files'\n"


@pytest.fixture
def project(tmp_path):
    (tmp_path / "shop" / "src").mkdir(parents=True)
    (tmp_path / "shop" / ".fonn.toml").write_text(RULE)
    return tmp_path / "shop"


def is_folded(folder):
    return b"200 synced files" in run_fonn("filter", "--command", "./sync", stdin=CHATTER, cwd=folder).stdout


def explained(folder, text=CHATTER, command="./sync"):
    done = run_fonn("explain", "--json", "--command", command, stdin=text, cwd=folder)
    return " ".join(json.loads(done.stdout)["rule_notes"])


def test_it_does_nothing_until_it_is_trusted_and_not_after_an_edit(project):
    assert not is_folded(project)
    assert "is not trusted" in explained(project)
    assert run_fonn("trust", stdin="n\n", cwd=project).returncode == 1
    assert run_fonn("trust", cwd=project).returncode == 1
    assert not is_folded(project)

    asked = run_fonn("trust", stdin="y\n", cwd=project / "src")
    assert b"fold = '^syncing '" in asked.stdout
    assert is_folded(project)
    assert is_folded(project / "src")
    assert not is_folded(project.parent)
    assert explained(project) == ""

    (project / ".fonn.toml").write_text(RULE + "# harmless\n")
    assert not is_folded(project)
    assert "has changed since you trusted it" in explained(project)


def test_a_copy_elsewhere_is_not_trusted_and_trust_can_be_revoked(project):
    run_fonn("trust", "--yes", cwd=project)
    (project / "src" / ".fonn.toml").write_text(RULE)
    assert not is_folded(project / "src")
    run_fonn("trust", "--revoke", cwd=project)
    assert not is_folded(project)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_file_as_windows_saves_it(project, encoding):
    (project / ".fonn.toml").write_bytes(RULE.replace("\n", "\r\n").encode(encoding))
    assert b"  label = 'synced files'" in run_fonn("trust", "--yes", cwd=project).stdout
    assert is_folded(project)


def test_it_may_hold_only_rules_and_disabled(project):
    (project / ".fonn.toml").write_text("disabled = ['pytest']\nlevel = 'similar'\n")
    refused = run_fonn("trust", "--yes", cwd=project)
    assert refused.returncode == 1
    assert b"line 2: level cannot be set here" in refused.stderr


def test_the_shown_file_cannot_control_the_terminal(project):
    (project / ".fonn.toml").write_text(RULE + "# \u009b2J \u202e\n", encoding="utf-8")
    shown = run_fonn("trust", "--yes", cwd=project).stdout.decode()
    assert "fold = " in shown
    assert "\u009b" not in shown
    assert "\u202e" not in shown


def test_a_hook_uses_the_file_of_the_folder_in_its_payload(project):
    (project / ".fonn.toml").write_text("disabled = ['identical']\n")
    host = hosts.load("pi")
    payload = host.sample("the same line\n" * 400, "make", str(project))
    assert dispatcher.handle(host, payload, settings.Settings())
    run_fonn("trust", "--yes", cwd=project)
    assert not dispatcher.handle(hosts.load("pi"), payload, settings.Settings())


def test_explain_says_why_a_matching_rule_did_not_apply(tmp_path):
    write_config(RULE + "[[rules]]\ncommand = 'pytest'\nfold = '^E  '\n")
    assert "Rule 1 in " in explained(tmp_path, command="cat sync.log")
    assert "left alone: the command is a read" in explained(tmp_path, command="cat sync.log")
    assert "under 2,000 characters" in explained(tmp_path, CHATTER[:500])
    assert "matches no line" in explained(tmp_path, CHATTER.replace("syncing", "copying"))
    assert "a marker would be no shorter" in explained(tmp_path, CHATTER + "syncing x\n")
    assert "no rule reaches into a failure" in explained(tmp_path, case_text("pytest/default"), "pytest")
