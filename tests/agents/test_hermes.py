"""Hermes masks secrets before fonn sees them, and its scripts call the terminal tool too."""

import pytest
from agents.chat_model import Call
from agents.chat_rigs import Hermes
from support import NOISY, footer_id

pytestmark = pytest.mark.agent

MADE_UP_TOKEN = "ghp_" + "x" * 36


def test_a_script_gets_the_original_and_the_archive_no_secret(home):
    rig = Hermes(home)
    rig.install()
    script = "from hermes_tools import terminal\nprint('counted', terminal('./job')['output'].count('waiting'))"
    read = rig.run([rig.job("job", f"{NOISY}{MADE_UP_TOKEN}\n"), Call("script", "execute_code", {"code": script})])
    assert "counted 200" in read["script"]
    archived = rig.fonn("show", footer_id(rig.text(read["job"]))).decode()
    assert NOISY in archived
    assert MADE_UP_TOKEN not in archived


def test_the_footers_command_works_where_commands_get_a_home_of_their_own(home):
    rig = Hermes(home)
    config = home / ".hermes/config.yaml"
    config.write_text(config.read_text() + "terminal: {home_mode: profile}\n")
    (home / ".hermes/home").mkdir()
    rig.environment["HERMES_HOME"] = str(home / ".hermes")
    rig.install()
    show = rig.shell("show", lambda read: rig.footer_command(read["job"]))
    read = rig.run([rig.shell("home", "printenv HOME"), rig.job("job", NOISY), show])
    assert rig.text(read["home"]) == str(home / ".hermes/home")
    assert NOISY.strip() in rig.text(read["show"])
