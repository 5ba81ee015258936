"""Watching a run that is piped to a filter such as `tail`, on any agent. See docs/pipes.md.

Beyond what that page says, two things differ from an unwatched call. The shell's complaint about a program that exists
but cannot start names a file of fonn's. And the run can write one more pipe's worth before it notices that `head` has
left, so a short one may finish where it would have been ended.
"""
