"""What a host says about a shell call, whatever its output."""

from __future__ import annotations

# For an agent that does not say how long a call took.
_USUAL_SECONDS = 60.0


class ShellCall:
    def __init__(self, command: str, session: str, folder: str, shell: str = "posix") -> None:
        self.command = command
        self.session = session
        self.folder = folder
        self.shell = shell
        self.seconds = _USUAL_SECONDS
        self.goes_on = False
        """The agent keeps it running in the background."""
        self.background_file = ""
        """Where the agent then puts its output."""
