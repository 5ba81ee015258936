"""The installers of npm, pnpm and yarn."""

from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.chatter import fold_repeated, fold_steps, grammar

_STEP = grammar(
    r"npm http (?:fetch (?:GET|POST) (?:200|304)|cache) .*",
    r"npm timing \S+ Completed in \d+ms",
    r"Progress: resolved \d+, reused \d+, downloaded \d+, added \d+",
    r"\[\d/\d\] (?:Validating package\.json|Resolving packages|Fetching packages|Linking dependencies|Building fresh "
    r"packages)\.\.\.",
    r"➤ YN0013: │ \S+ can't be found in the cache and will be fetched from .*",
)
_SUMMARY = grammar(
    r"(?:(?:added|removed|changed) \d+ packages?|up to date)\b.* in \d\S*",
    r"Progress: resolved .*, done",
    r"(?:➤ YN0000: (?:· )?)?Done (?:with warnings )?in \d.*",
)
# A deprecation, or the indented chain that explains why a package is installed.
_WARNING = grammar(r"npm (?:warn|WARN) (?:deprecated |node_modules/| +\S).*")


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    fold_steps(marks, lines, _STEP, "download steps", summary=_SUMMARY)
    fold_repeated(marks, lines, _WARNING, "shown above")
