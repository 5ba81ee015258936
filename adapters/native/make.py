"""make: the compiler commands that it echoes, the short rows of Kbuild and automake, and `configure`'s checks."""

from itertools import islice

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.shared.steps import fold_steps

CUES = ("make[", "cc -", "++ -", "clang -", "cc.exe -", "++.exe -", "\n  CC ", "\n  CXX ", "\nchecking for ")

_MAKE = r"(?:g|mingw32-)?make(?:\.exe)?"
_COMPILER = (
    r"(?:(?:[A-Za-z]:)?[/\\][\w/\\.-]*[/\\])?(?:\w+-){0,4}"
    r"(?:gcc|g\+\+|cc|c\+\+|clang|clang\+\+|gfortran)(?:-\d+)?(?:\.exe)?"
)
# A colon is a message's, unless it is a drive's. A command that goes on in the next line is not a row.
_ARGUMENTS = r"[^:]*+(?::[/\\][^:]*+)*(?<!\\)"
_COMMAND = Grammar(
    rf"(?:libtool: (?:compile|link): +|ccache )?{_COMPILER} (?=.*(?<= )-[co] ){_ARGUMENTS}",
    rf"/bin/(?:ba)?sh \S*libtool +--(?:tag|mode)={_ARGUMENTS}",
)
_FOLDER = Grammar(rf"{_MAKE}(?:\[\d+\])?: Entering directory [`'‘].*['’]")
_OTHER_STEP = Grammar(
    _FOLDER,
    rf"{_MAKE}(?:\[\d+\])?: Leaving directory [`'‘].*['’]",
    rf"{_MAKE}\[\d+\]: Nothing to be done for [`'‘].*['’]\.",
    r"  (?:HOST)?(?:CC|CXX|AS|AR|LD|CCLD|CXXLD|GEN|OBJCOPY|WRAP)(?: \[M\])? {2,}\S+",
    r"  (?:UPD|SYSHDR|SYSTBL|LDS|CERT|COPY|ASN\.1|LEX|YACC|DTC|VDSO|VDSO2C|NM|KSYMS) +\S+",
    r"Making all in \S+",
    r"mv -f \S*\.deps/\S+ \S*\.deps/\S+",
    r"config\.status: creating \S+",
)
_CHECK = Grammar(r"checking .*\.\.\. (?:\(cached\) )?yes")
_CONFIGURE = Grammar(r"(?:configure|config\.status): .*", r"checking (?:for (?:gcc|\S+\.h)\.\.\.|whether the C).*")
_STEP = Grammar(_OTHER_STEP, _COMMAND)
_STEP_OR_CHECK = Grammar(_STEP, _CHECK)
_FAILED_TARGET = Grammar(r"g?make(?:\[\d+\])?: \*\*\* \[(?:\S+: )?(\S+)\] .*")
_GAVE_UP = Grammar(rf"{_MAKE}(?:\[\d+\])?: \*\*\* .*", r"configure: error: .*")
_ASKS_FOR_COMMANDS = ("-n", "--dry-run", "--just-print", "--recon", "--trace", "-x", "-v", "--verbose", "-t=commands")
_VERBOSITY = ("V=", "VERBOSE=", "KBUILD_VERBOSE=", "-DCMAKE_VERBOSE_MAKEFILE")


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    gave_up = [index for index, line in enumerate(lines) if ("*** " in line or "error: " in line) and _GAVE_UP(line)]
    # The innermost make names the target that failed, and the outermost gives the verdict.
    for index in dict.fromkeys(gave_up[:1] + gave_up[-1:]):
        marks.rank(Tier.SUMMARY, (index,))
    if _asks_for_commands(words):
        return
    rows = _STEP_OR_CHECK if any(map(_CONFIGURE, lines)) else _STEP
    fold_steps(marks, lines, rows, "build steps", staying=_telling_steps(lines))


def _asks_for_commands(words: frozenset[str]) -> bool:
    is_verbose = any(word.startswith(_VERBOSITY) and not word.endswith(("=", "=0")) for word in words)
    return is_verbose or not words.isdisjoint(_ASKS_FOR_COMMANDS)


def _telling_steps(lines: Lines) -> set[int]:
    """The first command shows the flags. Paths start in the folder of a message or a failed command, so that stays."""
    staying = set(islice((index for index, line in enumerate(lines) if " -" in line and _COMMAND(line)), 1))
    # Under `-j`, or where stderr comes apart, the command that failed is far from its error.
    failed = {target[1] for line in lines if "***" in line and (target := _FAILED_TARGET(line))}
    entered: list[int] = []
    for index, line in enumerate(lines):
        if "Entering directory" in line and _FOLDER(line):
            entered.append(index)
        elif entered and "Leaving directory" in line:
            entered.pop()
        elif failed and line.partition(" -o ")[2].partition(" ")[0] in failed:
            staying.update((index, *entered[-1:]))
        elif entered and ": " in line and not _STEP(line):
            staying.add(entered[-1])
    return staying
