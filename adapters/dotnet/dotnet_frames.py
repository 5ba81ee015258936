""".NET's frames, and which of them are known to be a library's."""

from __future__ import annotations

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines
from fonn.adapters.shared.stacks import Call, Stack, read_stacks

# NUnit numbers the first frame of each assertion. Arguments are pairs of a type and a name, never a place.
_FRAME = Grammar(
    r"(?:\d++\))?\s++at (?P<call>(?P<method>[^\s(]++)\((?:[^():]*+)\)(?:\+MoveNext\(\))?"
    r"(?: in (?P<place>.{1,1000}?:(?:line )?\d++))?)"
)
_RETHROWN = Grammar(r"\s*+--- End of stack trace from previous location(?: where exception was thrown)? ---")
ROWS = Grammar(_FRAME, _RETHROWN)

_MICROSOFT = (
    "AspNetCore Build CSharp Data EntityFrameworkCore Extensions FSharp TestPlatform Testing VisualStudio Win32"
)
_OTHERS = (
    "System Interop Xunit NUnit TUnit Moq NSubstitute FakeItEasy Castle FluentAssertions AwesomeAssertions Shouldly "
    "Newtonsoft Npgsql MySqlConnector Dapper Polly MediatR AutoMapper Autofac FluentValidation Serilog Swashbuckle Grpc"
)
_LIBRARIES = (
    *(f"{name}." for name in _OTHERS.split()),
    *(f"Microsoft.{name}." for name in _MICROSOFT.split()),
    "InvokeStub_",
    "lambda_method",
)


def dotnet_stacks(lines: Lines) -> list[Stack]:
    return read_stacks(lines, _read_call, _RETHROWN)


def _read_call(line: str) -> Call | None:
    frame = _FRAME(line)
    if not frame:
        return None
    method, place = frame["method"], frame["place"] or ""
    # A frame with a source file was built here, whatever its namespace. Packages map their sources to `/_/`.
    is_library = method.startswith(_LIBRARIES) and (not place or place.startswith("/_/"))
    return Call(frame["call"], method, place, is_library)
