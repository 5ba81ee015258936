"""The one quote-aware lexer for shell commands. It splits; `intent` and `rewrite` say what the parts mean."""

from __future__ import annotations

import re

MAX_LENGTH = 1_000_000
_MAX_DEPTH = 20
_OPERATORS = ("&&", "||", "|&", ";;", ";", "|", "&", "\n", "(", ")")
_REDIRECT = re.compile(r"(\d{0,2})(<<<|<<-|<<|<>|<&|>>|>&|>\||&>>|&>|<(?!\()|>(?!\())")
_ORDINARY = re.compile(r"[^ \t\r\n'\"\\$`;&|<>()]+")


class ShellSyntaxError(ValueError):
    """The command is not one that this lexer understands."""


class Command:
    """One simple command. Keywords such as `if` and `do` are left among its words."""

    def __init__(self) -> None:
        self.words: list[str] = []
        """Without their quotes. Expansions stay as they were written."""
        self.redirects: list[tuple[str, str]] = []
        """Each operator with its descriptor (`2>`), and its target."""
        self.heredoc = ""
        self.substitutions: list[Command] = []
        """The commands inside `$(...)`, backquotes and `<(...)`."""
        self.start = 0
        self.end = 0
        """Where its words and redirects lie in the text."""
        self.then = ""
        """The operator that follows: `&&`, `||`, `|`, `;`, `&`, or nothing."""
        self.grouped = False
        """Whether it stands in, or directly after, parentheses."""


def parse(text: str) -> list[Command]:
    """The simple commands in `text`, in order."""
    if len(text) > MAX_LENGTH:
        raise ShellSyntaxError("the command is too long")
    return _Lexer(text, 0, 0).commands(inside_substitution=False)


def starts_a_loop(command: Command) -> bool:
    """Its keyword may follow another, as in `then for`."""
    return any(word in ("for", "while", "until", "select", "repeat") for word in command.words[:2])


class _Lexer:
    def __init__(self, text: str, position: int, depth: int) -> None:
        if depth > _MAX_DEPTH:
            raise ShellSyntaxError("substitutions are nested too deeply")
        self.text = text
        self.position = position
        self.depth = depth
        self.current = Command()
        self.finished: list[Command] = []
        self.open_heredocs: list[tuple[Command, str]] = []
        self.open_groups = 0

    def commands(self, inside_substitution: bool) -> list[Command]:
        text = self.text
        while self._skip_blanks():
            if text[self.position] == ")" and not self.open_groups:
                if not inside_substitution:
                    raise ShellSyntaxError("a parenthesis closes nothing")
                self.position += 1
                self._finish("")
                return self.finished
            self._token()
        if inside_substitution or self.open_groups:
            raise ShellSyntaxError("a parenthesis is not closed")
        self._finish("")
        return self.finished

    def _skip_blanks(self) -> bool:
        """Move to the next token, and say whether there is one."""
        text = self.text
        while self.position < len(text):
            if text[self.position] in " \t\r":
                self.position += 1
            elif text.startswith("\\\n", self.position):
                self.position += 2
            elif text[self.position] == "#":
                self.position = self._line_end()
            else:
                return True
        return False

    def _line_end(self) -> int:
        end = self.text.find("\n", self.position)
        return len(self.text) if end < 0 else end

    def _token(self) -> None:
        command, start = self.current, self.position
        is_first = not command.words and not command.redirects
        if redirect := _REDIRECT.match(self.text, start):
            self.position = redirect.end()
            if not self._skip_blanks() or self.text.startswith(_OPERATORS, self.position):
                raise ShellSyntaxError("a redirect has no target")
            command.redirects.append((redirect[0], self._word()))
            if redirect[2] in ("<<", "<<-"):
                self.open_heredocs.append((command, command.redirects[-1][1]))
        elif self.text.startswith(_OPERATORS, start):
            self._operator(next(operator for operator in _OPERATORS if self.text.startswith(operator, start)))
            return
        else:
            command.words.append(self._word())
        command.start = start if is_first else command.start
        command.end = self.position

    def _operator(self, operator: str) -> None:
        self.position += len(operator)
        if operator == "\n":
            self._read_heredocs()
        self._finish({"\n": ";", ";;": ";", "|&": "|", "(": ";", ")": ""}.get(operator, operator))
        if operator == "(":
            self.open_groups += 1
        elif operator == ")":
            self.open_groups -= 1
        self.current.grouped = self.open_groups > 0 or operator == ")"

    def _finish(self, operator: str) -> None:
        # What follows a closing parenthesis applies to the group, and is kept as a command without words.
        if self.current.words or self.current.redirects or (self.current.grouped and operator in ("|", "&")):
            self.current.then = operator
            self.finished.append(self.current)
        elif self.finished and not self.finished[-1].then:
            self.finished[-1].then = operator
        self.current = Command()

    def _read_heredocs(self) -> None:
        for command, delimiter in self.open_heredocs:
            start = end = self.position
            while self.position < len(self.text):
                end, line_end = self.position, self._line_end()
                self.position = line_end + 1
                if self.text[end:line_end].strip("\t\r") == delimiter:
                    break
                end = line_end
            command.heredoc += self.text[start:end]
        self.open_heredocs.clear()

    def _word(self) -> str:
        text, parts, start = self.text, [], self.position
        while self.position < len(text):
            character = text[self.position]
            if ordinary := _ORDINARY.match(text, self.position):
                parts.append(ordinary[0])
                self.position = ordinary.end()
            elif character == "'":
                parts.append(self._until("'", self.position + 1, escapes=False))
            elif character == '"':
                parts.append(self._double_quoted())
            elif character == "\\":
                parts.append(text[self.position + 1 : self.position + 2].replace("\n", ""))
                self.position += 2
            elif text.startswith("$'", self.position):
                parts.append(self._until("'", self.position + 2, escapes=True))
            elif character in "$`" or text.startswith(("<(", ">("), self.position):
                parts.append(self._expansion())
            else:
                break
        if self.position == start:
            raise ShellSyntaxError("a word is missing")
        return "".join(parts)

    def _until(self, closer: str, start: int, escapes: bool) -> str:
        end = start
        while end < len(self.text) and self.text[end] != closer:
            end += 2 if escapes and self.text[end] == "\\" else 1
        if end >= len(self.text):
            raise ShellSyntaxError(f"a closing {closer} is missing")
        self.position = end + 1
        return self.text[start:end]

    def _double_quoted(self) -> str:
        text, parts = self.text, []
        self.position += 1
        while self.position < len(text):
            character = text[self.position]
            if character in "$`":
                parts.append(self._expansion())
                continue
            self.position += 1
            if character == '"':
                return "".join(parts)
            if character == "\\" and text.startswith(('"', "\\", "$", "`", "\n"), self.position):
                character = text[self.position].replace("\n", "")
                self.position += 1
            parts.append(character)
        raise ShellSyntaxError('a closing " is missing')

    def _expansion(self) -> str:
        text, start = self.text, self.position
        if text[start] == "`":
            inner = _Lexer(self._until("`", start + 1, escapes=True), 0, self.depth + 1)
            self.current.substitutions += inner.commands(inside_substitution=False)
        elif text.startswith("(", start + 1):
            inner = _Lexer(text, start + 2, self.depth + 1)
            commands = inner.commands(inside_substitution=True)
            if not text.startswith("$((", start):
                self.current.substitutions += commands
            self.position = inner.position
        elif text.startswith("${", start):
            self._until("}", start + 2, escapes=True)
        else:
            self.position += 1
        return text[start : self.position]
