"""What the generic reducers share. They run last, on the lines that no other adapter has spoken for."""

from fonn.adapters.marks import Lines

TAKEN = "\0"
"""Stands in for lines that are hidden, claimed or needed."""


def without_digits(lines: Lines) -> list[str]:
    """A quick outline of each line, for finding those that may differ only in numbers."""
    data = "\n".join(lines).encode("utf-8", "surrogatepass")
    return data.translate(None, b"0123456789").decode("utf-8", "surrogatepass").split("\n")
