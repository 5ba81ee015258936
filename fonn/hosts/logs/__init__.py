"""The files that a session's runs wrote, so that a later `cat` of one can be told from that of any other file."""
