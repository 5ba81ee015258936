"""pi's scripts call the bash tool too."""

import pytest
from agents.chat_model import Call
from agents.chat_rigs import Pi
from support import NOISY

pytestmark = pytest.mark.agent


def test_a_script_gets_the_original_from_a_projects_extension(home):
    rig = Pi(home)
    rig.install("--project")
    script = 'const { output } = await tools.bash({ command: "./job" }); return `counted ${output.split("\\n").length}`'
    calls = [rig.job("job", NOISY), Call("script", "codemode", {"code": script})]
    read = rig.run(calls, "--approve", "--tools", "bash,codemode")
    assert "[fonn: shortened" in read["job"]
    assert "counted 203" in read["script"]
    assert rig.fonn("list").count(b"./job") == 1
