"""What depends on the operating system and on where fonn is installed."""
