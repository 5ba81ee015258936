"""pip, and the setuptools builds that it runs."""

from __future__ import annotations

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.shared.chatter import fold_repeated, fold_steps, shows
from fonn.adapters.shared.diagnostics import rank_summary
from fonn.adapters.shared.layout import with_text

CUES = (
    "Collecting ",
    "Requirement already satisfied",
    "Using cached ",
    "\nSuccessfully installed",
    "-> build/",
    "-> build\\",
    "running egg_info",
    " eta ",
)

_SIZE = r"\([\d.]+ (?:bytes|[kKMG]B)\)"
_COLLECTING = r" *Collecting [\w.@/+:\[\],<>=!~*#&%-]+(?: @ \S+)?(?: \(from .*\))?"
_LEAD = Grammar(_COLLECTING)
_STEP = Grammar(
    _COLLECTING,
    rf" *(?:Downloading|Using cached) \S+\.(?:whl|gz|bz2|xz|tgz|zip|metadata)(?: {_SIZE})?",
    r" *Processing \S+\.whl(?: \(from .*\))?",
    r" *Obtaining dependency information for \S+ from \S+",
    r" *(?:[━╸╺]+|-{20,}|\|[█▏▎▍▌▋▊▉ ]+\|) +[\d.]+(?:/[\d.]+)? ?(?:bytes|[kKMG]B)"
    r" +(?:[\d.]+ ?[kKMG]?B/s|\?)(?: +e(?:ta?)?)?(?: +[-\d:]+)?…?",
    r" *Requirement already satisfied: \S+ in \S.*",
    r" *(?:Installing (?:build|backend) dependencies|Getting requirements to build \w+|Checking if build backend "
    r"supports build_editable|Preparing (?:editable |wheel )?metadata(?: \(\S+\))?|Building (?:wheel|editable) for \S+ "
    r"\([^()]+\))(?:: started|: still running\.\.\.|: finished with status 'done'| \.\.\. done)",
    r" *Created wheel for \S+: filename=\S+ size=\d+ sha256=\w+",
    r" *Stored in directory: \S+",
    r" *(?:Attempting uninstall: \S+|Found existing installation: \S+ \S+|Uninstalling \S+:)",
    r" *copying \S+ -> \S+",
    r" *creating (?:build|\S+\.(?:egg|dist)-info)(?:[/\\]\S*)?",
    r" *running (?:bdist_wheel|build(?:_py|_ext|_scripts)?|egg_info|install(?:_lib|_egg_info|_scripts)?|sdist)",
    r" *writing (?:[-\w ]+ to |manifest file ')?\S+\.egg-info[/\\]\S+",
    r" *(?:reading manifest (?:file|template)|adding(?: license file)?) '[^' ]+\.[^' ]+'",
    r" *byte-compiling \S+ to \S+\.pyc",
)
_SIGN = Grammar(
    r" *(?:Downloading|Processing) \S+\.whl\b.*",
    r" *(?:Using cached|Requirement already satisfied:|Installing collected packages:|Successfully installed) .*",
    r" *(?:Installing build dependencies|Preparing metadata|Building wheel for |copying \S+ -> build[/\\]).*",
    r" *running (?:bdist_wheel|build_py|egg_info)",
)
_SUMMARY = Grammar(r"Successfully (?:installed|downloaded|built) .*", r"Would install .*")
_WARNING = Grammar(r" *(?:WARNING|DEPRECATION): .*", r"\[notice\] .*")
_VERBOSE = Grammar(r"Using pip \d\S* from .*")
_ANNOUNCED = Grammar(r"Installing collected packages: [\w.-]++(?:, [\w.-]++)*")
_SATISFIED = "Requirement already satisfied: "
_INSTALLING = "Installing collected packages: "
_FAILED_STEP = ("finished with status 'error'", " ... error")
_SOURCE_ARCHIVE = Grammar(rf" *(?:Downloading|Using cached) \S+\.(?:tar\.\w+|tgz|zip)(?: {_SIZE})?")


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    if not shows(lines, _SIGN):
        return
    _rank_errors(marks, lines)
    fold_repeated(marks, lines, _WARNING, "warnings shown above")
    # Only `-v` makes pip name itself. In `pip install . && pytest -v`, that flag is not pip's.
    if "--dry-run" in words or shows(lines, _VERBOSE):
        rank_summary(marks, lines, _SUMMARY)
        return
    filled = with_text(lines, 0, len(lines))
    first_satisfied = next((index for index in filled if lines[index].startswith(_SATISFIED)), None)
    nothing_installed = not any(lines[index].startswith(_INSTALLING) for index in filled)
    build_failed = any(_fails_a_build(lines[index]) for index in filled)

    def is_an_answer(index: int) -> bool:
        """For a package that was asked for by name, or when nothing else happened, this row is the result.

        When a build fails, only the row of its source archive tells the version that was tried.
        """
        line = lines[index]
        if line.startswith(_SATISFIED):
            return _was_asked_for(line) or (nothing_installed and index == first_satisfied)
        return build_failed and bool(_SOURCE_ARCHIVE(line))

    fold_steps(marks, lines, _STEP, "pip steps", stays=is_an_answer, leads=_LEAD, summary=_SUMMARY)
    _fold_announced_lists(marks, lines, filled)


def _fails_a_build(line: str) -> bool:
    """A build backend that cannot be loaded crashes pip itself."""
    return line.endswith(_FAILED_STEP) or line == "ERROR: Exception:"


def _was_asked_for(satisfied: str) -> bool:
    """On the command line, or in a requirements file that leaves its version open."""
    requirement, has_origin, origin = satisfied.partition(" (from ")
    return not has_origin or (origin.startswith("-r ") and "==" not in requirement)


def _fold_announced_lists(marks: Marks, lines: Lines, filled: list[int]) -> None:
    """When the install succeeds, its last line names the same packages with their versions."""
    announced = None
    for index in filled:
        line = lines[index]
        if _ANNOUNCED(line):
            announced = index
        elif line.startswith("Successfully installed ") and announced is not None:
            marks.noise(announced, announced + 1, "pip steps", _ANNOUNCED, 1)
            announced = None


def _rank_errors(marks: Marks, lines: Lines) -> None:
    for index, line in enumerate(lines):
        if line.startswith(("ERROR: ", "error: ")):
            marks.rank(Tier.MESSAGE, (index,))
