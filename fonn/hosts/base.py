"""What a host is: payload to `Observation`, `Decision` to reply, and what to install."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from fonn.engine.decision import Decision
    from fonn.engine.observation import Observation
    from fonn.hosts.logs.call import ShellCall
    from fonn.hosts.shared.other_hooks import OtherHook
    from fonn.install.plan import Plan, Problem, Setup
    from fonn.nested import Json
    from fonn.settings import Settings


class Host:
    """An instance serves one call, so it may keep what `observe` learned for `reply`."""

    title = ""
    program = ""
    """The agent's command, which a bare `fonn install` looks for on the PATH."""
    oldest_version: tuple[int, ...] = ()
    """The oldest version of the agent that fonn is known to work with. `fonn install` refuses an older one."""
    before_oldest = "fonn has not been seen to work with it"
    """What is wrong with an older version, as the end of a sentence."""
    has_project_scope = True
    shows = 0
    """The most characters of a successful command's output that the agent shows whole."""

    def observe(self, payload: Json, settings: Settings) -> Observation | None:
        """The output that this event carries for the model, if it carries any."""
        raise NotImplementedError

    def shell_call(self, payload: Json) -> ShellCall | None:
        """The shell call whose result this event carries, however short. With it, a run's log is known later."""
        return None

    def reply(self, payload: Json, decision: Decision) -> Json | None:
        """The answer to an event whose output was shortened to `decision.text`."""
        raise NotImplementedError

    def answer(self, payload: Json, settings: Settings) -> Json | None:
        """The answer to any other event, and to one whose output stays as it is."""
        return None

    def plan(self, setup: Setup) -> Plan:
        """What to install. It names every place that any options use, so that `uninstall` can clear them all."""
        raise NotImplementedError

    def sample(self, output: str, command: str, folder: str) -> Json:
        """A payload as the agent would send it for this output, for `fonn doctor`. Files may go in `folder`."""
        raise NotImplementedError

    def delivered(self, reply: Json) -> str:
        """The text that the model reads after this reply to a sample."""
        raise NotImplementedError

    def problems(self, setup: Setup) -> Iterator[Problem]:
        """What else keeps an installed hook from working, such as missing trust."""
        return iter(())

    def other_hooks(self, setup: Setup) -> Iterator[OtherHook]:
        """For `install` and `doctor`: the hooks that make `observe` stand back, and those named as harmless too."""
        return iter(())

    def notes(self, setup: Setup) -> Iterator[str]:
        """What `fonn doctor` should say about an install that is no fault, such as which route it takes."""
        if missed := self.missed_without_rewrite(setup):
            yield missed

    def missed_without_rewrite(self, setup: Setup) -> str:
        """What this install cannot shorten until commands are rewritten, if that is much. `install` then offers it."""
        return ""

    def as_installed(self, setup: Setup) -> Setup:
        """For `fonn doctor`: the setup whose plan to expect, where the install made a choice that no setting holds."""
        return setup

    def too_old(self, version: tuple[int, ...] | None) -> str:
        """Why fonn is not for this version of the agent, or the empty string."""
        if version is None or version >= self.oldest_version:
            return ""
        needed = _dotted(self.oldest_version)
        return f"fonn needs {self.title} {needed} or later. This is {_dotted(version)}, and {self.before_oldest}"

    def version_unknown(self) -> str:
        needed = _dotted(self.oldest_version)
        return f"fonn needs {self.title} {needed} or later, and could not ask `{self.program}` for its version."


def _dotted(version: tuple[int, ...]) -> str:
    return ".".join(map(str, version))
