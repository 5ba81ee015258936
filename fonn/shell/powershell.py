"""Splitting a PowerShell command into the simple commands that the POSIX lexer gives.

Only commands are understood. An expression, such as `(Get-Content x)[0..9]` or `$text`, can show anything, and is given
as a view.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from fonn.shell.lexer import MAX_LENGTH, Command, ShellSyntaxError

_MAX_DEPTH = 20
_VIEW_OF_A_VALUE = "Get-Variable"
_BLANKS = re.compile(r"(?>(?:[ \t\r]|`\r?\n|<#.*?(?:#>|\Z)|#[^\n]*)*)", re.DOTALL)
_OPERATOR = re.compile(r"&&|\|\||[;|\n]")
_REDIRECT = re.compile(r"([1-6*]?>>?)(&[12])?")
_ORDINARY = re.compile(r"[^ \t\r\n'\"`;|&(){}>]+")
_SINGLE_QUOTED = re.compile(r"'((?>(?:[^']|'')*))'")
_HERE_STRING = re.compile(r"@(['\"])\r?\n(.*?)(?:\r?\n\1@|\Z)", re.DOTALL)
_ASSIGNMENT = re.compile(r"\$(?:env:)?(\w+)[ \t]*\+?=(?!=)", re.IGNORECASE)
_CLOSERS = {"(": ")", "{": "}"}
# The keywords that a block follows, each with the POSIX keyword that says as much about how often the block runs.
_KEYWORDS = {
    **dict.fromkeys(("if", "elseif", "else", "switch", "catch"), "if"),
    **dict.fromkeys(("foreach", "for", "while", "do"), "while"),
    **dict.fromkeys(("try", "finally"), "{"),
}


def parse(text: str) -> list[Command]:
    if len(text) > MAX_LENGTH:
        raise ShellSyntaxError("the command is too long")
    return _Lexer(text).commands("", 0)


def script_of(name: str, arguments: Sequence[str]) -> str:
    """The command that `pwsh`, `powershell` or `cmd` is given, or nothing if it runs a file."""
    for position, word in enumerate(arguments):
        flag, rest = word.lower(), " ".join(arguments[position + 1 :])
        if name == "cmd":
            if flag in ("/c", "//c", "/k"):
                return re.sub(r"(?<![&>])&(?!&)", ";", rest)
        elif flag == "-ec" or (len(flag) > 1 and "-encodedcommand".startswith(flag)):
            raise ShellSyntaxError("it is encoded")
        elif len(flag) > 1 and "-command".startswith(flag):
            return rest
        elif flag in ("-f", "-file"):
            return ""
        elif not flag.startswith("-") and flag not in ("bypass", "unrestricted", "remotesigned"):
            return " ".join(arguments[position:])
    return ""


class _Lexer:
    def __init__(self, text: str) -> None:
        self.text = text
        self.position = 0

    def commands(self, closer: str, depth: int) -> list[Command]:
        """The commands up to `closer`, or to the end."""
        if depth > _MAX_DEPTH:
            raise ShellSyntaxError("brackets are nested too deeply")
        found: list[Command] = []
        while character := self._next_character():
            if character == closer:
                self.position += 1
                return found
            if character in ")}":
                raise ShellSyntaxError("a bracket closes nothing")
            if operator := self._take(_OPERATOR):
                if found and not found[-1].then:
                    found[-1].then = ";" if operator[0] == "\n" else operator[0]
            else:
                found += self._statement(depth, is_piped=bool(found) and found[-1].then == "|")
        if closer:
            raise ShellSyntaxError("a bracket is not closed")
        return found

    def _next_character(self) -> str:
        self._take(_BLANKS)
        return self.text[self.position : self.position + 1]

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        found = pattern.match(self.text, self.position)
        if found:
            self.position = found.end()
        return found

    def _statement(self, depth: int, is_piped: bool) -> list[Command]:
        command = Command()
        if assignment := self._take(_ASSIGNMENT):
            return [self._assignment(assignment[1], depth)]
        start = self.position
        first = self._take(_ORDINARY)
        if first and first[0].lower() in _KEYWORDS and not is_piped:
            return self._block(_KEYWORDS[first[0].lower()], depth)
        self.position = start
        opening = self.text[start]
        if opening == "&":
            self.position += 1
        self._arguments(command, depth)
        if not command.words:
            raise ShellSyntaxError("a command is missing")
        if opening in "'\"" and len(command.words) == 1 and "$" not in command.words[0]:
            command.words.insert(0, "Write-Output")
        elif command.words[0].lower() in ("$lastexitcode", "$?"):
            command.words = ["Write-Output", "$?"]
        elif opening in "'\"$([@" or command.words[0].startswith(("{", "(")):
            command.words.insert(0, _VIEW_OF_A_VALUE)
        return [command]

    def _assignment(self, name: str, depth: int) -> Command:
        """It prints nothing, whatever pipeline gives the value."""
        value = Command()
        self._arguments(value, depth)
        while self._next_character() == "|" and not self.text.startswith("||", self.position):
            self.position += 1
            self._arguments(value, depth)
        command = Command()
        command.words = [f"{name}={' '.join(value.words)}"]
        command.substitutions = [*value.substitutions, value]
        return command

    def _block(self, keyword: str, depth: int) -> list[Command]:
        """The commands of `if (…) { … }` and the like. The condition prints nothing."""
        head = Command()
        head.words, head.then = [keyword], ";"
        while self._next_character() not in ("{", ""):
            if not self._take(_OPERATOR):
                self._word(head, depth)
        if not self._next_character():
            return [head]
        self.position += 1
        body = self.commands("}", depth + 1)
        if body:
            body[-1].then = ";"
        return [head, *body]

    def _arguments(self, command: Command, depth: int) -> None:
        while (character := self._next_character()) and character not in ")};|\n":
            if self.text.startswith("&&", self.position):
                return
            if character == "&":
                self.position += 1
                command.then = "&"
                return
            if redirect := self._take(_REDIRECT):
                self._next_character()
                if redirect[2]:
                    command.redirects.append((f"{redirect[1]}&", redirect[2][1]))
                else:
                    command.redirects.append((redirect[1], self._word(command, depth)))
            else:
                command.words.append(self._word(command, depth))

    def _word(self, command: Command, depth: int) -> str:
        text, parts, start = self.text, [], self.position
        if here := self._take(_HERE_STRING):
            return here[2]
        while self.position < len(text):
            character = text[self.position]
            if ordinary := self._take(_ORDINARY):
                parts.append(ordinary[0])
            elif character == "'":
                quoted = self._take(_SINGLE_QUOTED)
                if not quoted:
                    raise ShellSyntaxError("a closing ' is missing")
                parts.append(quoted[1].replace("''", "'"))
            elif character == '"':
                parts.append(self._double_quoted(command, depth))
            elif character == "`" and not text.startswith(("\n", "\r"), self.position + 1):
                parts.append(text[self.position + 1 : self.position + 2])
                self.position += 2
            elif character in _CLOSERS:
                parts.append(self._bracketed(command, depth))
            else:
                break
        if self.position == start:
            raise ShellSyntaxError("a word is missing")
        return "".join(parts)

    def _bracketed(self, command: Command, depth: int) -> str:
        start = self.position
        self.position += 1
        command.substitutions += self.commands(_CLOSERS[self.text[start]], depth + 1)
        return self.text[start : self.position]

    def _double_quoted(self, command: Command, depth: int) -> str:
        text, parts = self.text, []
        self.position += 1
        while self.position < len(text):
            character = text[self.position]
            self.position += 1
            if character == "`":
                escaped = text[self.position : self.position + 1]
                parts.append({"n": "\n", "r": "\r", "t": "\t"}.get(escaped, escaped))
                self.position += 1
            elif character == "$" and text.startswith("(", self.position):
                parts.append("$" + self._bracketed(command, depth))
            elif character != '"':
                parts.append(character)
            elif text.startswith('"', self.position):
                parts.append('"')
                self.position += 1
            else:
                return "".join(parts)
        raise ShellSyntaxError('a closing " is missing')
