"""Private folders. Apart from `connection`, so that a hook can make one without importing `sqlite3`."""

import os


def make_private_folder(folder: str) -> None:
    """Create a folder, and any missing above it, for the user alone."""
    if not os.path.isdir(folder):
        make_private_folder(os.path.dirname(folder))
        try:
            os.mkdir(folder, 0o700)
        except FileExistsError:
            if not os.path.isdir(folder):
                raise
