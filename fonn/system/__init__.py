"""What depends on the operating system and on where fonn is installed."""

import sys

WINDOWS = sys.platform == "win32"
MACOS = sys.platform == "darwin"
