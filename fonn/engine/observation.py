"""What a host hands to the pipeline."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fonn.shell.written_files import RunBehind


class Observation:
    """One command's output, and what is known about the call.

    A plain class: `dataclasses` would add a third to a hook's start-up.
    """

    def __init__(
        self,
        text: str,
        *,
        command: str = "",
        shell: str = "posix",
        exit_code: int | None = None,
        agent: str = "",
        session: str = "",
        folder: str = "",
        not_plain: str = "",
        stand_back: str = "",
        whole: bool = True,
        native_size: int | None = None,
        budget: int | None = None,
        cut_to: int | None = None,
        ceiling: int | None = None,
        counts_bytes: bool = False,
        identical_only: bool = False,
        any_size: bool = False,
    ) -> None:
        self.text = text
        """The output. Bytes that are not UTF-8 are held as `surrogateescape` holds them."""
        self.command = command
        self.shell = shell
        """The language of the command: `posix` or `powershell`."""
        self.exit_code = exit_code
        self.agent = agent
        self.session = session
        self.folder = folder
        self.not_plain = not_plain
        """Why the host says that this is no finished text ("an image", "interrupted"), if it does."""
        self.stand_back = stand_back
        """Why fonn must neither shorten nor archive this, if another hook may redact it."""
        self.whole = whole
        """False if the agent has already thrown part of the output away."""
        self.native_size = len(text) if native_size is None else native_size
        """How many characters the model would read without fonn. Savings count against this."""
        self.budget = budget
        """Set only where the agent would cut the text anyway: fonn then cuts it, to this size."""
        self.cut_to = cut_to
        """A smaller size to cut to, for a text that is still over its budget once folded."""
        self.ceiling = ceiling
        """The longest replacement that the agent shows whole. Past it the original is delivered, and nothing cut."""
        self.counts_bytes = counts_bytes
        """Whether `budget`, `cut_to` and `ceiling` are bytes of UTF-8, and not characters."""
        self.identical_only = identical_only
        """Fold runs of identical lines and change nothing else, as for the result of an MCP tool."""
        self.any_size = any_size
        """Shorten it however short it is and however little is saved, as for a table's sample."""
        self.run_behind: RunBehind | None = None
        """Tells the files that earlier runs wrote."""

    @property
    def is_cut_by_agent(self) -> bool:
        """A budget alone does not say so: a setting may lower it. An agent that only trims blank ends cuts nothing."""
        return (self.budget is not None or self.ceiling is not None) and self.native_size < len(self.text.strip())
