"""Private folders. Apart from `connection`, so that a hook can make one without importing `sqlite3`."""

import os


def make_private_folder(folder: str) -> None:
    """Create a folder, and any missing above it, for the user alone."""
    if not os.path.isdir(folder):
        parent = os.path.dirname(folder)
        if parent != folder:  # A drive that does not exist is its own parent.
            make_private_folder(parent)
        try:
            os.mkdir(folder, 0o700)
        except FileExistsError:
            if not os.path.isdir(folder):
                raise
