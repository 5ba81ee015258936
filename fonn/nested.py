"""Reading values out of parsed JSON, TOML or YAML of any shape."""

import json

Json = dict[str, object]


def parsed(text: str | bytes) -> object:
    """The JSON's value, or None if it is not valid."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def text_at(value: object, *keys: str) -> str:
    """The string under these keys, or the empty string if the payload has another shape."""
    found = at(value, *keys)
    return found if isinstance(found, str) else ""


def at(value: object, *keys: str) -> object:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
