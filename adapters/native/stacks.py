"""A native stack, from the innermost frame outwards: which frames are the project's, and which fold."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import groupby

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Marks

# A frame that none of these knows is taken for the project's, and stays.
_LIBRARY_PLACE = re.compile(
    r"libsanitizer/|compiler-rt[/\\]|sanitizer_common|clang_rt\.|vgpreload_|(?:^|/)vg_replace_|(?:^|/)lib(?:[almt]|ub)san\.so|"
    r"^/usr/(?:lib\w*+|include)/(?:[\w-]++/)?(?:lib(?:c|m|pthread|dl|gcc_s|stdc\+\+|c\+\+)[.-]|ld-|bits/|system/|dyld)|"
    r"^/lib\w*+/(?:[\w-]++/)?(?:lib(?:c|m|pthread|dl|gcc_s|stdc\+\+|c\+\+)[.-]|ld-)|^lib(?:c|stdc\+\+|c\+\+)\.|"
    r"^(?:libsystem_|libdyld|dyld:)|(?:^|/)(?:sysdeps|csu|nptl|libio|stdio-common|glibc-[\w.-]++)/|/c\+\+/(?:\d|v1/)|"
    r"/libstdc\+\+-v3/|(?:^|/)(?:lib)?g(?:test|mock)(?:[-_][\w-]++)?\.(?:cc|h|so|dylib)\b|"
    r"(?:^|/)(?:catch\.hpp|doctest\.h):|"
    r"/src/catch2/|/rustc/[0-9a-f]{40}/|"
    # Valgrind gives no folders. These are libstdc++'s headers.
    r"^(?:stl_\w++\.h|\w++\.tcc|(?:new_allocator|alloc_traits|basic_string|unique_ptr|shared_ptr(?:_base)?|"
    r"std_function|std_thread|hashtable_policy)\.h):"
).search
_RUNTIME_FUNCTION = re.compile(
    r"_start$|\(below main\)|__libc_|_*+(?:interceptor|asan|[lmt]san|ubsan|sanitizer)(?:_|::)|fuzzer::|"
    r"(?:void |bool )?testing::(?:internal::|Test\w*+::Run|UnitTest::Run)"
).match
_KEPT_WITH_NO_PROJECT_FRAME = 4
_FEWEST_REPEATED = 4


class StackFrame:
    __slots__ = ("function", "is_library", "line", "place")

    def __init__(self, line: int, function: str, place: str, is_library: bool = False) -> None:
        """`place` is `file:line`. With no debugging information it is the binary, and the function stands for it."""
        self.line = line
        # macOS gives the offset in the function too.
        self.function = function = function.partition("+0x")[0]
        self.is_library = is_library or bool(_LIBRARY_PLACE(place) or _RUNTIME_FUNCTION(function))
        has_a_line = place.rpartition(":")[2].isdigit()
        self.place = place if has_a_line or not function.strip("?") else function


def site_of(stack: Sequence[StackFrame]) -> tuple[StackFrame, StackFrame]:
    """What the project called, and the project's first frame. Either is the top frame if there is no such."""
    own = next((position for position, frame in enumerate(stack) if not frame.is_library), 0)
    return stack[max(own - 1, 0)], stack[own]


def fold_stack(marks: Marks, stack: Sequence[StackFrame], rows: Grammar) -> None:
    """Of a library's frames, the top one stays, and the one that the project called. A recursion is shown once."""
    called, own = site_of(stack)
    staying = {*stack[: _KEPT_WITH_NO_PROJECT_FRAME if own.is_library else 1], called}
    firsts: dict[str, StackFrame] = {}
    labels = {}
    for frame in stack:
        if frame.is_library:
            labels[frame] = "" if frame in staying else "library frames"
        else:
            labels[frame] = "" if firsts.setdefault(frame.place, frame) is frame else "repeated frames"
    for label, some in groupby(stack, labels.__getitem__):
        run = list(some)
        if label and (run[0].is_library or len(run) >= _FEWEST_REPEATED):
            marks.context(run[0].line, run[-1].line + 1, label, rows, (stack[0].line, own.line), len(run))
