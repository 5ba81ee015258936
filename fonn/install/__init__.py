"""Planning, showing and applying changes to settings files."""
