"""Each telling of an exception is one problem, with the message and the place of its deepest cause."""

import pytest
from support import case_text, dry_run

from fonn.adapters import registry
from fonn.engine import cleanup

PYTHON = """\
Traceback (most recent call last):
  File "/srv/shop/stock.py", line 2, in read
    raise KeyError(name)
LookupError: no shelf named north
known shelves: east, west

The above exception was the direct cause of the following exception:

Traceback (most recent call last):
  File "/srv/shop/orders.py", line 9, in order
    raise RuntimeError("order refused") from cause
RuntimeError: order refused
"""


def problems(adapter, text):
    lines = cleanup.clean_lines(text)
    return [
        (problem.message, problem.raised_at[1], [lines[line].strip() for line in problem.cause_lines])
        for problem in sorted(registry.run(adapter, lines, frozenset()).problems, key=lambda problem: problem.span[0])
    ]


@pytest.mark.parametrize(
    ("case", "tellings", "place", "cause_lines", "end_of_cause"),
    [
        ("java_trace/logged", 3, "Visits.java:17", 2, "insert into visit values (?, ?) [23505-214]"),
        ("node/causes", 3, "/srv/shop/cause.js:1", 2, "known shelves: east, west"),
        ("go_test/recovered", 3, "/srv/shop/main.go:11", 0, ""),
        ("cargo_test/threads", 3, "main.rs:2:66", 0, ""),
    ],
)
def test_the_tellings_of_one_exception_are_equal_problems(case, tellings, place, cause_lines, end_of_cause):
    found = problems(case.partition("/")[0], case_text(case))
    message, raised_at, cause = found[0]
    assert found.count(found[0]) == tellings
    assert (raised_at, len(cause)) == (place, cause_lines)
    assert "".join(cause[-1:]) == end_of_cause
    assert end_of_cause in message


def test_dotnet_prints_the_cause_before_the_frames():
    found = problems("dotnet_trace", case_text("dotnet_trace/unhandled"))
    assert len(found) == 3
    assert all(cause[0].startswith("---> System.InvalidOperationException") for _, _, cause in found)


def test_python_prints_the_cause_first():
    log = "".join(f"10:15:0{request} POST /orders\n{PYTHON}" for request in range(4))
    cause = ["LookupError: no shelf named north", "known shelves: east, west"]
    told = ("\n".join([*cause, "RuntimeError: order refused"]), 'stock.py", line 2', cause)
    found = problems("python_traceback", log)
    assert [(message, place[-len(told[1]) :], lines) for message, place, lines in found] == [told] * 4
    delivered = dry_run(log).text
    assert (delivered.count("known shelves"), delivered.count("POST /orders")) == (1, 4)
