"""Sizes and times at which fonn starts and stops working on an output."""

MIN_LENGTH = 2_000
MIN_SAVING = 256
MIN_BUDGET = 200

# Claude Code saves at most 64 MiB of one output.
MAX_INPUT = 68_000_000
MAX_LINES = 3_000_000
# JSON escapes make a payload longer than the text in it.
MAX_PAYLOAD = 2 * MAX_INPUT
# How much of one output Codex shows. `fonn run` counts its saving against this.
CODEX_SHOWS = 40_000

DEADLINE_SECONDS = 20
# What the installers give as each agent's hook timeout: the deadline, and time to answer after it.
HOOK_TIMEOUT_SECONDS = 30

OVER_THE_LIMIT = "over the limit of"
