"""Seeing from a payload's bytes that there is nothing to do. Importing `json` would double a hook's time."""

from fonn import limits


def nothing_to_do(host: str, data: bytes) -> bool:
    return host == "gemini" and len(data) < limits.MIN_LENGTH
