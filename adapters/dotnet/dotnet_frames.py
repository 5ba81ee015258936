""".NET's frames, and which of them are known to be a library's."""

from __future__ import annotations

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines
from fonn.adapters.shared.stacks import Call, Stack, is_in_a_sample, read_stacks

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
    "System Interop Xunit NUnit TUnit Moq NSubstitute FakeItEasy FluentAssertions AwesomeAssertions Shouldly "
    "Castle.Core Castle.DynamicProxy Castle.Proxies Newtonsoft.Json Npgsql MySqlConnector Dapper.SqlMapper Polly "
    "MediatR AutoMapper Autofac FluentValidation Serilog Swashbuckle Grpc.AspNetCore Grpc.Core Grpc.Net Grpc.Shared"
)
_LIBRARIES = (
    *(f"{name}." for name in _OTHERS.split()),
    *(f"Microsoft.{name}." for name in _MICROSOFT.split()),
    "InvokeStub_",
    "lambda_method",
)


def dotnet_stacks(lines: Lines) -> list[Stack]:
    stacks = read_stacks(lines, _read_call, _RETHROWN)
    calls = {call for stack in stacks for call in stack.calls.values()}
    # One frame with its source speaks for its namespace. So does a test, wherever its source is mapped.
    own = {_namespace(call) for call in calls if not call.is_library or ".Tests." in call.method}
    for call in calls:
        call.is_library = call.is_library and _namespace(call) not in own
    return stacks


def _namespace(call: Call) -> str:
    return call.method.rsplit(".", 2)[0].partition(".Tests")[0]


def _read_call(line: str) -> Call | None:
    frame = _FRAME(line)
    if not frame:
        return None
    method, place = frame["method"], frame["place"] or ""
    # A frame with a source file was built here, whatever its namespace. Packages map their sources to `/_/`.
    is_library = method.startswith(_LIBRARIES) and not is_in_a_sample(method) and (not place or place.startswith("/_/"))
    return Call(frame["call"], method, place, is_library)
