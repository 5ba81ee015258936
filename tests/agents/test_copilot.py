"""Copilot CLI gives the output of a command that outlasts its call through `read_bash`."""

import pytest
from agents.chat_model import Call
from agents.chat_rigs import Copilot
from support import NOISY

pytestmark = pytest.mark.agent


def test_a_long_run_is_shortened_once_it_ends_and_a_long_read_is_not(home):
    rig = Copilot(home)
    rig.environment["GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS"] = "true"
    rig.install("--project")
    rig.job("job", NOISY, 3)

    def started_then_read(name, command, **options):
        def let_it_finish(_):
            rig.write(f"project/{name}.go", "")
            return {"shellId": name, "delay": 120}

        waiting = f"until test -e {name}.go; do sleep 1; done; {command}"
        return [rig.shell(f"{name} started", waiting, shellId=name, **options), Call(name, "read_bash", let_it_finish)]

    read = rig.run(
        [
            *started_then_read("slow", "./job", initial_wait=1),
            *started_then_read("background", "./job", mode="async", initial_wait=1),
            *started_then_read("view", "cat job.txt", mode="async", initial_wait=1),
        ]
    )
    for name in ("slow", "background"):
        assert "[fonn: shortened" in read[name]
        assert rig.exit_code(read[name]) == 3
    assert NOISY in read["view"]
