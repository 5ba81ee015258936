"""make: the compiler commands that it echoes, the short rows of Kbuild and automake, and `configure`'s checks."""

from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.chatter import failed_targets, fold_steps, grammar, shows

_COMPILER = r"(?:/[\w/.-]*/)?(?:\w+-){0,4}(?:gcc|g\+\+|cc|c\+\+|clang|clang\+\+|gfortran)(?:-\d+)?"
_COMMAND = grammar(
    rf"(?:libtool: (?:compile|link): +|ccache )?{_COMPILER} (?=.*(?<= )-[co] )[^:]*(?<!\\)",
    r"/bin/(?:ba)?sh \S*libtool +--(?:tag|mode)=[^:]*(?<!\\)",
)
_FOLDER = grammar(r"g?make(?:\[\d+\])?: Entering directory .*")
_OTHER_STEP = grammar(
    r"g?make(?:\[\d+\])?: (?:Entering|Leaving) directory .*",
    r"g?make\[\d+\]: Nothing to be done for .*",
    r"  (?:HOST)?(?:CC|CXX|AS|AR|LD|CCLD|CXXLD|GEN|OBJCOPY|WRAP)(?: \[M\])? {2,}\S+",
    r"  (?:UPD|SYSHDR|SYSTBL|LDS|CERT|COPY|ASN\.1|LEX|YACC|DTC|VDSO|VDSO2C|NM|KSYMS) +\S+",
    r"Making all in \S+",
    r"mv -f \S*\.deps/\S+ \S*\.deps/\S+",
    r"config\.status: creating \S+",
)
_CHECK = grammar(r"checking .*\.\.\. (?:\(cached\) )?yes")
_CONFIGURE = grammar(r"(?:configure|config\.status): .*", r"checking (?:for (?:gcc|\S+\.h)\.\.\.|whether the C).*")
_ASKS_FOR_COMMANDS = {"-n", "--dry-run", "--just-print", "--trace", "-x", "V=1", "VERBOSE=1", "--verbose"}


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    if not words.isdisjoint(_ASKS_FOR_COMMANDS):
        return
    # The first command shows the flags. Paths start in the folder of a message or a failed command, so that stays.
    staying = {next((index for index, line in enumerate(lines) if line and _COMMAND(line)), -1)}
    failed = failed_targets(lines)
    entered: list[int] = []
    for index, line in enumerate(lines):
        if line and _FOLDER(line):
            entered.append(index)
        elif entered and "Leaving directory" in line:
            entered.pop()
        elif failed and line.partition(" -o ")[2].partition(" ")[0] in failed:
            staying.update((index, *entered[-1:]))
        elif entered and ": " in line and not _is_step(line):
            staying.add(entered[-1])
    rows = (lambda line: _is_step(line) or _CHECK(line)) if shows(lines, _CONFIGURE) else _is_step
    fold_steps(marks, lines, rows, "build steps", stays=staying.__contains__)


def _is_step(line: str) -> object:
    return _OTHER_STEP(line) or _COMMAND(line)
