"""Nothing is shortened or counted unless the Claude Code that runs is known to honour the reply."""

import pytest
from hosts.claude_support import answer, result
from support import NOISY, run_fonn


def of_an_early_version(payload):
    return {name: value for name, value in payload.items() if name not in ("prompt_id", "effort")}


@pytest.mark.posix
@pytest.mark.parametrize(
    ("named", "is_known"),
    [
        ("", False),
        ("claude-code/2.1.120/harness", False),
        ("claude-code/2.1.121/harness", True),
        ("claude-code_2-1-358_harness", True),
        ("claude-code_3-0-0_harness", True),
        ("claude-code_2-1-358_agent", False),
        ("claude-code_next_harness", False),
        ("my-own-agent", False),
    ],
)
def test_the_version_that_the_agent_names(tmp_path, named, is_known):
    env = {"AI_AGENT": named, "CLAUDE_PROJECT_DIR": str(tmp_path), "TMPDIR": str(tmp_path)}
    assert bool(answer(of_an_early_version(result(NOISY)), **env)) == is_known
    assert (b"make" in run_fonn("list").stdout) == is_known


def test_a_payload_of_a_later_version_needs_no_name(tmp_path):
    assert answer(result(NOISY), AI_AGENT="my-own-agent", CLAUDE_PROJECT_DIR=str(tmp_path))


def test_settings_hooks_stand_back_only_in_the_session_that_the_module_serves():
    payload = result(NOISY)
    served = f"{payload['session_id']} /home/dev/.claude/skills/fonn"
    assert answer(payload, FONN_CLAUDE_MODULE=served) is None
    assert answer(payload | {"fonn_module": 1}, FONN_CLAUDE_MODULE=served)
    assert answer(payload | {"session_id": "nested"}, FONN_CLAUDE_MODULE=served)
