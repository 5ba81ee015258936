"""Lines in, marks out: a module per format, and the machinery that they share. No I/O."""
