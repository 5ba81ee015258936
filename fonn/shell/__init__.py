"""What a command means: the lexer, and all that is known about programs."""
