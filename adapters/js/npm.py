"""The installers of npm, pnpm and yarn."""

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.shared.chatter import fold_repeated, fold_steps

CUES = ("\nnpm warn ", "\nnpm WARN ", "\nnpm http ", "\nProgress: resolved", "Fetching packages...", "YN0013")

_STEP = Grammar(
    r"npm http (?:fetch (?:GET|POST) (?:200|304)|cache) \S++(?: \d++ms(?: attempt #\d++)?)?(?: \([a-z ]++\))?",
    r"npm timing \S+ Completed in \d+ms",
    r"Progress: resolved \d+, reused \d+, downloaded \d+, added \d+",
    r"\[\d/\d\] (?:Validating package\.json|Resolving packages|Fetching packages|Linking dependencies|Building fresh "
    r"packages)\.\.\.",
    r"➤ YN0013: │ \S+ can't be found in the cache and will be fetched from (?:the remote registry|the disk|GitHub)",
)
_SUMMARY = Grammar(
    r"(?:(?:added|removed|changed) \d+ packages?|up to date)\b.* in \d\S*",
    r"Progress: resolved .*, done",
    r"(?:➤ YN0000: (?:· )?)?Done (?:with warnings )?in \d.*",
)
# A deprecation, or the indented chain that explains why a package is installed.
_WARNING = Grammar(r"npm (?:warn|WARN) (?:deprecated |node_modules/| +\S).*")
_ERROR = Grammar(r"npm (?:error|ERR!) \S.*")
_OPENS_WARNING = Grammar(r"npm (?:warn|WARN) (?:deprecated|EBADENGINE Unsupported|Could not resolve|peer) .*")
# An error's code and reason come first. A build script's whole output may follow.
_OPENING_LINES = 10
_ASKS_FOR_STEPS = ("--timing", "--loglevel=http", "--loglevel=timing")


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    if words.isdisjoint(_ASKS_FOR_STEPS):
        fold_steps(marks, lines, _STEP, "download steps", summary=_SUMMARY)
    fold_repeated(marks, lines, _WARNING, "shown above")
    own = [index for index, line in enumerate(lines) if line.startswith("npm ")]
    errors = [index for index in own if _ERROR(lines[index])]
    for index in errors[:_OPENING_LINES]:
        marks.rank(Tier.MESSAGE, (index,))
    for index in own:
        if _OPENS_WARNING(lines[index]):
            marks.rank(Tier.WARNING, (index,))
