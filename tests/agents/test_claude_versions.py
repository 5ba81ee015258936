"""Old versions of the real Claude Code: on the PATH at the install, or running hooks installed without them."""

import json

import pytest
from agents import isolation
from agents.claude_model import bash
from agents.claude_rig import OLDER, Rig

pytestmark = pytest.mark.agent

STEPS = [bash("passes", "noisy 0"), bash("fails", "noisy 3"), bash("saved", "noisy 3 2000")]
ALLOWED = ["--allowedTools", "Bash"]


def rig_with(version, folder, settings=None):
    rig = Rig(folder, settings)
    rig.claude = isolation.installed(OLDER[version])
    return rig


@pytest.mark.parametrize("version", ["2.1.98", "2.1.110"])
def test_install_refuses_and_the_users_rules_stay_in_force(tmp_path, version):
    rig = rig_with(version, tmp_path, {"permissions": {"deny": ["Bash(noisy:*)"]}})
    rig.put_on_path(rig.claude)
    before = rig.settings.read_bytes()
    said = rig.fonn("install", "claude", "--yes", status=1)
    assert version in said and "2.1.121" in said and rig.settings.read_bytes() == before
    assert "denied" in rig.play(STEPS[:1], arguments=ALLOWED)["passes"].text


@pytest.mark.parametrize("version", ["2.1.98", "2.1.110"])
@pytest.mark.parametrize("inherited", ["", "claude-code_2-1-358_agent"], ids=["alone", "started by a newer one"])
def test_a_version_that_is_not_on_the_path_hides_no_failure_and_saves_nothing(tmp_path, version, inherited):
    rig = rig_with(version, tmp_path).install()
    rig.env["AI_AGENT"] = inherited
    model = rig.play(STEPS, arguments=ALLOWED)
    assert "[fonn" not in model.everything_read() and "noisy" not in rig.fonn("list")
    for name in ("fails", "saved"):
        assert model[name].is_error and model[name].text.startswith("Exit code 3\n")
    assert f"ran on Claude Code {version}" in " ".join(rig.fonn("doctor", status=1).split())


def test_the_oldest_version_gets_settings_hooks_that_work(tmp_path):
    rig = rig_with("2.1.121", tmp_path)
    rig.put_on_path(rig.claude)
    model = rig.install().play(STEPS)
    assert "PostToolUse" in json.loads(rig.settings.read_text())["hooks"] and not rig.module.exists()
    assert (
        "[fonn: shortened" in model["passes"].text
        and "summary of run 3" in model.everything_read().rpartition("Claude Code cut the output")[2]
    )
    assert model["fails"].text.startswith("Exit code 3\n") and model["saved"].text.startswith("Exit code 3\n")
    assert "0 problems" in rig.fonn("doctor")


def test_a_version_that_loads_no_module_is_served_by_the_settings_hooks(tmp_path):
    rig = Rig(tmp_path, route="module").install()
    rig.claude = isolation.installed(OLDER["2.1.121"])
    assert "[fonn: shortened" in rig.play(STEPS[:1])["passes"].text
    assert "did not load the hook module" in " ".join(rig.fonn("doctor").split())


def test_a_version_that_is_too_old_keeps_the_users_rules_beside_fonns_hooks(tmp_path):
    """It ignores a whole settings file that names an event which it does not know."""
    rig = rig_with("2.1.98", tmp_path, {"permissions": {"deny": ["Bash(noisy:*)"]}}).install()
    assert "denied" in rig.play(STEPS[:1], arguments=ALLOWED)["passes"].text
