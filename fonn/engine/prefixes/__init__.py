"""What a CI runner, compose or a task runner puts before each line."""
