"""Checking what the user wrote in `config.toml` or a variable, with errors that say where."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from fonn import limits
from fonn.settings import LEVELS, MODES, READS, REWRITING_HOSTS, Rule, Settings, SettingsError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fonn.adapters.tables.patterns import Entry


def parse_variable(name: str, text: str, formats: Sequence[Entry] = ()) -> object:
    try:
        return _adapters(text, formats) if name == "disabled" else _PARSERS[name](text)
    except ValueError as error:
        raise SettingsError(f"FONN_{name.upper()} {error}") from None


def decoded(path: str, data: bytes) -> str:
    try:
        return data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8").removeprefix("\ufeff")
    except UnicodeError:
        raise SettingsError(f"{path} is not UTF-8 text") from None


def parse_file(path: str, data: bytes, only: tuple[str, ...] = ()) -> dict[str, object]:
    """`only` names the settings that the file may hold, if it may not hold all."""
    text = decoded(path, data)
    values: dict[str, object] = {}
    # `disabled` may name one of the file's formats, so it comes last.
    for key, value in sorted(_parse_toml(path, text).items(), key=lambda item: item[0].lower() == "disabled"):
        name = key.lower().replace("-", "_")
        try:
            if only and name not in only:
                raise ValueError(f"cannot be set here; this file may hold {', '.join(only[:-1])} and {only[-1]}")
            if name not in _PARSERS:
                raise ValueError(f"is not a setting; the settings are {', '.join(_PARSERS)}")
            is_disabled = name == "disabled"
            values[name] = _adapters(value, Settings(**values).formats) if is_disabled else _PARSERS[name](value)
        except _BadEntry as error:
            raise SettingsError(f"{path}, line {_line_of(text, (key, *error.path))}: {error}") from None
        except ValueError as error:
            raise SettingsError(f"{path}, line {_line_of(text, (key,))}: {key} {error}") from None
    return values


def parse_tables(path: str, name: str, data: bytes) -> tuple[Entry, ...]:
    """The formats of a settings file, or the one table that a file like a built-in format's is."""
    text = decoded(path, data)
    written = _parse_toml(path, text)
    if any(key.lower() in _PARSERS for key in written):
        return Settings(**parse_file(path, data)).formats
    try:
        return _formats([{"name": name} | written])
    except _BadEntry as error:
        raise SettingsError(f"{path}, line {_line_of(text, error.path[1:])}: {error.problem}") from None


def _parse_toml(path: str, text: str) -> dict[str, object]:
    import tomllib

    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        last_line = f"line {len(text.splitlines())}"
        raise SettingsError(f"{path}: {str(error).replace('end of document', last_line)}") from None


def _line_of(text: str, path: Sequence[str | int]) -> int:
    """As near as can be found, the line of a key such as `("formats", 2, "rows", 1, "match")`."""
    lines = [line.partition("=")[0].partition("]")[0].strip(" \t\r[\"'") for line in text.split("\n")]
    line = 0
    for key, number in zip(path, [*path[1:], 1], strict=False):
        found = [index for index in range(line, len(lines)) if lines[index].rpartition(".")[2] == key]
        found = found or [index for index in range(line, len(lines)) if lines[index].startswith(f"{key}.")]
        if found:
            line = found[: number if isinstance(number, int) else 1][-1]
    return line + 1


def _choice(options: tuple[str, ...]) -> Callable[[object], str]:
    def parse(value: object) -> str:
        if not isinstance(value, str) or value.strip().lower() not in options:
            raise ValueError(f"must be one of {', '.join(options)}, not {value!r}")
        return value.strip().lower()

    return parse


def _positive(value: object) -> float:
    try:
        number = float(str(value))
    except ValueError:
        number = 0
    if not 0 < number < 1e9:
        raise ValueError(f"must be a number above 0, not {value!r}")
    return number


def _budget(value: object) -> int:
    if _positive(value) < limits.MIN_LENGTH:
        raise ValueError(f"must be at least {limits.MIN_LENGTH}, not {value!r}")
    return int(_positive(value))


def _switch(value: object) -> bool:
    word = str(value).strip().lower()
    if word not in ("true", "on", "yes", "1", "false", "off", "no", "0"):
        raise ValueError(f"must be true or false, not {value!r}")
    return word in ("true", "on", "yes", "1")


def _names(value: object, options: tuple[str, ...]) -> tuple[str, ...]:
    names = value.split(",") if isinstance(value, str) else value
    if not isinstance(names, list):
        raise ValueError(f"must be a list of names, not {value!r}")
    return tuple(map(_choice(options), names))


def _adapters(value: object, formats: Sequence[Entry] = ()) -> tuple[str, ...]:
    from fonn.adapters import registry

    return _names(value, (*registry.NAMES, *(table["name"] for table in formats)))


class _BadEntry(ValueError):
    """A mistake in one of a list of tables. `path` is its number, and then leads to the key."""

    def __init__(self, path: Sequence[str | int], subject: str, problem: str) -> None:
        super().__init__(f"{subject} {problem}")
        self.path = path
        self.problem = problem


def _tables(value: object, name: str) -> list[Entry]:
    if not isinstance(value, list) or not all(isinstance(table, dict) for table in value):
        raise ValueError(f"must be written as [[{name}]] tables")
    return value


def _formats(value: object) -> tuple[Entry, ...]:
    from fonn.adapters.tables import schema
    from fonn.settings.formats import compile_limited

    tables: dict[str, Entry] = {}
    for number, written in enumerate(_tables(value, "formats"), 1):
        subject = f"format {written.get('name') or number}:"
        try:
            table = schema.checked(written, compile_limited)
        except (schema.TableError, SettingsError) as error:
            raise _BadEntry((number, *getattr(error, "path", ())), subject, str(error)) from None
        if tables.setdefault(table["name"], table) is not table:
            raise _BadEntry((number, "name"), subject, "name is that of an earlier format in this file")
    return tuple(tables.values())


def _hook_names(value: object) -> tuple[str, ...]:
    names = [value] if isinstance(value, str) else value
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise ValueError(f"must be a list of names, as `fonn doctor` prints them, not {value!r}")
    return tuple(" ".join(name.split()) for name in names)


def _rules(value: object) -> tuple[Rule, ...]:
    return tuple(_rule(number, table) for number, table in enumerate(_tables(value, "rules"), 1))


def _rule(number: int, table: Entry) -> Rule:
    subject = f"rule {number}"
    for key, value in table.items():
        if problem := _problem_in_rule(key, value):
            raise _BadEntry((number, key), subject, problem)
    if "command" not in table or bool(table.get("fold")) == bool(table.get("never")):
        raise _BadEntry((number,), subject, "needs a command pattern, and either a fold pattern or never = true")
    return Rule(**table)


def _problem_in_rule(key: str, value: object) -> str:
    import regex

    expected = {"command": str, "fold": str, "label": str, "never": bool}.get(key)
    if expected is None:
        return f"has the unknown key {key!r}; it takes command, fold, label and never"
    if not isinstance(value, expected):
        return f"needs {'true or false' if expected is bool else 'a string'} for {key}"
    if key in ("command", "fold"):
        try:
            regex.compile(str(value))
        except regex.error as error:
            return f"has a broken {key} pattern: {error}"
    return ""


_PARSERS: dict[str, Callable[[object], object]] = {
    "mode": _choice(MODES),
    "level": _choice(LEVELS),
    "reads": _choice(READS),
    "retention_days": _positive,
    "max_archive_mb": _positive,
    "trap": _switch,
    "watch": _switch,
    "failure_budget": _budget,
    "mcp": _switch,
    "harmless_hooks": _hook_names,
    "rewrite": lambda value: _names(value, REWRITING_HOSTS),
    "disabled": _adapters,
    "rules": _rules,
    "formats": _formats,
}
