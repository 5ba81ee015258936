"""An output filter for coding agents. Every hook call imports this file, so it imports nothing until it is asked."""

__version__ = "0.3.0"
__all__ = ["Result", "ShowError", "shorten", "show"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fonn.library import Result, ShowError, shorten, show
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'fonn' has no attribute {name!r}")
        return getattr(__import__("fonn.library", fromlist=[name]), name)
