"""Following a command through its pipes, files and inner shells, to what it prints and in which order."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from fonn.shell import flags, lexer, programs, saved_output, scripts, sources, table
from fonn.shell.lexer import Command
from fonn.shell.sources import Source
from fonn.shell.traits import Asks, Prints, word_set
from fonn.shell.written_files import WrittenFiles

POSIX, POWERSHELL = "posix", "powershell"
_MAX_DEPTH = 8
_MOST_COMMANDS = 2_000
_RUNS = (Prints.RUN, Prints.UNKNOWN)
_LOOPS = word_set("for while until select")
_BRANCHES = word_set("if case")
_REPLACES_OUTPUT = (">", "1>", ">|", "&>", "*>")
_APPENDS_OUTPUT = (">>", "1>>", "&>>", "*>>")
_JOINS_ERRORS = ("2>&", "1")
_NO_FILE = ("/dev/std", "/dev/fd", "/dev/tty", "/proc/", ">(")
_SHOWS_ALL_INPUT = word_set("tee tee-object out-string out-host out-default oh")
_TIME_FLAGS = word_set("--timestamps --timestamp -t")


def parse(command: str, shell: str) -> list[Command]:
    if shell == POWERSHELL:
        from fonn.shell import powershell

        return powershell.parse(command)
    return lexer.parse(command)


class Chain:
    def __init__(self, command: str, shell: str) -> None:
        """Raises `ShellSyntaxError`."""
        self.words: set[str] = set()
        self.asks_for_times = False
        self.is_ordered = True
        """Whether the output holds each source's text in one piece, and in the order of `sources`."""
        self.silent_programs: set[str] = set()
        self.files = WrittenFiles()
        self.leaves_a_job = False
        """Whether a part of it goes on in the background."""
        self._holds_a_read = False
        """Whether a variable may hold what was read."""
        self._has_named_output = False
        """Whether a variable may hold the name of saved output."""
        self.sources = self._follow(parse(command, shell), 0)

    def _follow(self, commands: Sequence[Command], depth: int) -> list[Source]:
        if depth > _MAX_DEPTH:
            raise lexer.ShellSyntaxError("shells are nested too deeply")
        if len(commands) > _MOST_COMMANDS:
            raise lexer.ShellSyntaxError(f"it has more than {_MOST_COMMANDS:,} parts")
        printed: list[Source] = []
        piped: list[Source] | None = None
        is_doubtful = branches = loops = False
        outer_folder = before_group = self.files.folder
        for command in commands:
            words = programs.unwrap(command.words)
            if not (command.grouped and command.words):
                # A `cd` in parentheses ends with them.
                self.files.folder = before_group
            self._note_words(command, words)
            keywords = command.words[: len(command.words) - len(words) + 1]
            loops = loops or not _LOOPS.isdisjoint(keywords)
            branches = branches or not _BRANCHES.isdisjoint(keywords)
            if piped is None and not words and (command.then == "|" or command.redirects):
                output = self._as_group(command, printed)
            elif piped is None:
                output = self._start(command, words, depth)
            else:
                output = self._stage(command, words, piped, depth)
            self.files.follow_cd(words)
            before_group = before_group if command.grouped else self.files.folder
            self.leaves_a_job |= command.then == "&"
            _note_what_follows(command, output)
            piped = output if command.then == "|" else None
            if piped is not None:
                if any(source.prints in _RUNS for source in output) and not _redirects_errors(command):
                    output[0].leaks_errors = True
                continue
            for source in self._past_redirects(command, output):
                source.may_be_skipped = source.may_be_skipped or is_doubtful or branches
                if loops:
                    source.lose_extent()
                printed.append(source)
            if command.then == "&" or (loops and any(source.prints in _RUNS for source in output)):
                self.is_ordered = False
            answers = bool(words) and programs.row_of(words).answers
            is_doubtful = command.then == "||" or (command.then == "&&" and (is_doubtful or answers))
        self.files.folder = outer_folder
        return printed

    def _note_words(self, command: Command, words: Sequence[str]) -> None:
        self.words.update(word for word in command.words if not word.startswith("-"))
        if not words or programs.row_of(words).prints in (Prints.NOTHING, Prints.LISTING):
            self._has_named_output |= saved_output.is_among(command.words, False)
        for word in filter(programs.is_assignment, command.words):
            self.words.update(flags.spellings(word.partition("=")[2].split()))

    def _as_group(self, end: Command, printed: Sequence[Source]) -> list[Source]:
        """At the end of a group or a loop, whose commands cannot be told from those before it."""
        self.is_ordered = False
        kinds = {(source.prints, source.is_unlisted) for source in printed}
        output = [Source(prints, is_unlisted=is_unlisted) for prints, is_unlisted in kinds]
        return _given_text(output) if saved_output.is_among(_input_files(end), self._has_named_output) else output

    def _start(self, command: Command, words: Sequence[str], depth: int, is_fed_a_read: bool = False) -> list[Source]:
        """What a program prints of its own."""
        substituted = self._follow(command.substitutions, depth + 1)
        reads = [source for source in substituted if source.prints == Prints.VIEW]
        if not words or programs.row_of(words).prints == Prints.NOTHING:
            self._holds_a_read |= bool(reads) or "$(<" in "".join(command.words) or "read" in words[:1]
        if not words:
            return []
        name = programs.program_name(words[0])
        if programs.row_of(words).prints == Prints.OWN_WORDS:
            return [self._echo(name, words[1:], substituted)]
        if inner := _inner_script(name, words, command.heredoc):
            output = self._follow(parse(*inner), depth + 1)
        elif name == "fonn" and words[1:2] == ["run"] and "--" in words:
            output = self._start(command, programs.unwrap(words[words.index("--") + 1 :]), depth + 1)
        else:
            output = self._program(name, words, command.heredoc)
        wrappers = {programs.program_name(word) for word in command.words[: len(command.words) - len(words)]}
        is_fed_a_read |= bool(reads) and _takes_a_substitution_as_input(command)
        if "xargs" in wrappers:
            # Its input is arguments.
            if self._names_saved_output([*words, "{}"]):
                output = _given_text(output)
        elif (is_fed_a_read or _input_files(command)) and not saved_output.runs_its_input(words):
            output = _given_text(output)
        for source in output:
            source.may_be_unfinished |= bool(wrappers & {"timeout", "gtimeout"})
            if wrappers & {"xargs", "watch"}:
                source.lose_extent()
        return output

    def _program(self, name: str, words: Sequence[str], heredoc: str) -> list[Source]:
        files = sources.files_shown(name, words[1:])
        if files and all(map(self.files.holds_a_log, files)):
            return [Source(Prints.RUN) for _ in files]
        prints = programs.what_it_prints(programs.started_tool(words))
        if prints == Prints.RUN and scripts.is_interpreter(name) and scripts.shows_data(name, words, heredoc):
            prints = Prints.VIEW
        if prints == Prints.RUN and self._names_saved_output(words) and _may_do_anything(words):
            prints = Prints.VIEW
        if prints in _RUNS:
            spelled = flags.spellings(words[1:])
            self.words.update(spelled)
            self.asks_for_times |= programs.row_of(words).is_log and _asks_for_times(spelled)
        if prints not in (Prints.VIEW, Prints.LISTING):
            self.files.note_arguments(name, words[1:])
        if prints == Prints.NOTHING:
            self.silent_programs.add(name)
            return []
        source = sources.of_program(prints, words)
        if files and sources.shows_to_the_end(name, words[1:]):
            source.files = [self.files.name(file) for file in files]
        return [source]

    def _names_saved_output(self, words: Sequence[str]) -> bool:
        return saved_output.is_among(words[1:], self._has_named_output)

    def _echo(self, name: str, arguments: Sequence[str], substituted: Sequence[Source]) -> Source:
        text = " ".join(arguments)
        kinds = {source.prints for source in substituted}
        shows_a_variable = re.search(r"\$(?![?(]|LASTEXITCODE)", text, re.IGNORECASE)
        if Prints.VIEW in kinds or "$(<" in text or (self._holds_a_read and shows_a_variable):
            return Source(Prints.VIEW, name)
        if Prints.LISTING in kinds or any(word.startswith("$") and word != "$?" for word in arguments):
            return Source(Prints.LISTING, name)
        source = Source(Prints.OWN_WORDS, name)
        if name not in ("printf", "yes") and not re.search(r"[\\\n`*]|\$(?!\?)|^-[neE]+ ", text):
            source.most_lines = 1
            source.text = text if text and "$" not in text else None
        return source

    def _stage(self, command: Command, words: Sequence[str], piped: list[Source], depth: int) -> list[Source]:
        """What comes out of a later stage of a pipe."""
        name = programs.program_name(words[0]) if words else ""
        if name in ("tee", "tee-object", "out-file", "set-content"):
            appends = any(word.lower() in ("-a", "--append", "-append") for word in words)
            for file in programs.operands(words[1:], ()):
                self.files.fill(file, piped, appends)
            if name in ("out-file", "set-content"):
                return []
        if name in _SHOWS_ALL_INPUT or (name in ("cat", "less", "more") and len(words) == 1):
            return piped
        if _shows_one_end(name, words[1:]):
            return self._cut(piped, name, words[1:])
        output = self._start(command, words, depth, any(source.prints == Prints.VIEW for source in piped))
        for source in output:
            source.leaks_errors = any(earlier.leaks_errors for earlier in piped)
            if "xargs" in command.words:
                source.names_files = source.asks == Asks.SEARCH and "-h" not in flags.spellings(words[1:])
            elif source.prints == Prints.VIEW:
                _describe_selection(source, piped, words)
        return output

    def _cut(self, piped: list[Source], name: str, arguments: Sequence[str]) -> list[Source]:
        if len(piped) > 1:
            self.is_ordered = False
        loses_start = name == "tail" or any(word.lower() in ("-last", "-skip") for word in arguments)
        for source in piped:
            source.is_code = False
            source.text = None
            source.files = source.files if sources.shows_to_the_end(name, arguments) else ()
            source.most_lines = sources.line_limit(name, arguments)
            if loses_start:
                source.banner = ""
                source.asks = "" if source.asks == Asks.PATCH else source.asks
            else:
                source.may_be_unfinished = True
            if any(word.startswith(("-c", "--bytes")) for word in arguments):
                source.is_numbered = False
        return piped

    def _past_redirects(self, command: Command, output: list[Source]) -> list[Source]:
        """What is left for the agent. With its output in a file, a run still prints its errors."""
        to_file = False
        for position, (operator, target) in enumerate(command.redirects):
            if target.startswith(_NO_FILE):
                continue
            if operator in (*_REPLACES_OUTPUT, *_APPENDS_OUTPUT):
                to_file = True
                has_errors = operator[0] in "&*" or _JOINS_ERRORS in command.redirects[position:]
                self.files.fill(target, output, operator in _APPENDS_OUTPUT, has_errors)
            elif operator in ("2>", "2>>"):
                self.files.fill(target, output, appends=operator == "2>>", has_errors=True)
        if not to_file:
            return output
        runs = [Source(source.prints, source.name) for source in output if source.prints in _RUNS]
        for run in runs:
            run.most_lines = 0 if _redirects_errors(command) else None
        return runs


def _note_what_follows(command: Command, output: Sequence[Source]) -> None:
    for source in output:
        source.is_a_job |= command.then == "&"
        source.has_errors |= command.then == "|" and _JOINS_ERRORS in command.redirects


def _input_files(command: Command) -> list[str]:
    files = (target for operator, target in command.redirects if operator in ("<", "0<"))
    return [file for file in files if not file.startswith(("/dev/", "<("))]


def _takes_a_substitution_as_input(command: Command) -> bool:
    targets = [target for operator, target in command.redirects if "<" in operator]
    return bool(targets) or any(word.startswith("<(") for word in command.words)


def _given_text(output: list[Source]) -> list[Source]:
    """A program that is not in the table may only show what it is given."""
    return [Source(Prints.VIEW, source.name) if source.is_unlisted else source for source in output]


def _may_do_anything(words: Sequence[str]) -> bool:
    """It is not in the table, or it starts one of the project's own scripts that is no test or build."""
    from fonn.shell import runners

    program = programs.row_of(programs.started_tool(words))
    return program is table.RUN or (program.subcommands and "install" not in words and not runners.is_runner(words))


def _redirects_errors(command: Command) -> bool:
    return any(operator.startswith(("2>", "&>", "*>")) for operator, _ in command.redirects)


def _asks_for_times(spelled: set[str]) -> bool:
    if any(word.startswith(("-o=short-", "--output=short-")) for word in spelled):
        return True
    return bool(spelled & _TIME_FLAGS) and "--timestamps=false" not in spelled


def _shows_one_end(name: str, arguments: Sequence[str]) -> bool:
    """Whether a stage shows the start or the end of its input, without choosing lines by what they say."""
    if name in ("select-object", "select"):
        return all(word.lower() in ("-first", "-last", "-skip") or word.isdigit() for word in arguments)
    return name in ("head", "tail") and not sources.files_shown(name, arguments)


def _describe_selection(source: Source, piped: Sequence[Source], words: Sequence[str]) -> None:
    """A stage that picks or sorts whole lines leaves them as they were. Any other may print anything."""
    if source.asks == Asks.SEARCH:
        keeps_lines = flags.spellings(words[1:]).isdisjoint(("-o", "-n", "-H", "-r", "-R", "-b", "-A", "-B", "-C"))
    else:
        keeps_lines = source.name == "sort" or sources.files_shown(source.name, words[1:]) == []
    if source.name == "sed" and keeps_lines:
        source.most_lines = sources.line_limit(source.name, words[1:])
    source.asks, source.names_files = "", False
    if keeps_lines and len(piped) == 1:
        source.pattern = piped[0].pattern
        source.is_numbered, source.names_files = piped[0].is_numbered, piped[0].names_files
        source.asks = piped[0].asks if piped[0].asks in (Asks.SEARCH, Asks.PATHS) else ""


def _inner_script(name: str, words: Sequence[str], heredoc: str) -> tuple[str, str] | None:
    """The command that a shell is given, and the language that it is in."""
    if name == "eval":
        return " ".join(words[1:]), POSIX
    if name in ("pwsh", "powershell", "cmd"):
        from fonn.shell import powershell

        script = powershell.script_of(name, words[1:])
        return (script, POWERSHELL) if script else None
    if name not in programs.SHELLS and (name, *words[1:2]) != ("fonn", "run"):
        return None
    for flag, script in pairwise(words[1:]):
        if flag == "--":
            break
        if flag.startswith("-") and not flag.startswith("--") and "c" in flag:
            return script, POSIX
    return (heredoc, POSIX) if heredoc else None
