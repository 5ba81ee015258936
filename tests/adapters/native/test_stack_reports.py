"""The reports of the sanitizers and of Valgrind: what makes two of them one, and what a repeat's marker keeps."""

import re
from collections import Counter

import pytest
from support import all_cases, case_text, dry_run, guarded

from fonn.adapters import registry
from fonn.engine import cleanup

CASES = [case for case in all_cases() if case.adapter in ("sanitizer", "valgrind") and not case.decoy]


def marks_of(name, text=None):
    return registry.run(name.partition("/")[0], cleanup.clean_lines(text or case_text(name)), frozenset())


def heads(text):
    return re.findall(r"group \d of \d is (.*)\]", dry_run(text, budget=2_000).text)


@pytest.mark.parametrize("case", CASES, ids=str)
def test_no_place_in_the_project_is_lost(case):
    def places(text):
        return set(re.findall(r"(?:shelf\.c|v\.cpp):\d+", text))

    assert places(dry_run(case.text, case.command).text) == places(case.text)


@pytest.mark.parametrize("name", ["valgrind/errors", "valgrind/helgrind", "valgrind/listed", "sanitizer/races"])
def test_the_reports_add_up_to_the_tools_count(name):
    marks = marks_of(name)
    assert [count for _, count, _ in marks.totals] == [len(marks.problems)]


def test_a_report_belongs_to_its_first_frame_in_the_project():
    found = Counter((one.message, one.raised_at[1]) for one in marks_of("valgrind/errors").problems)
    assert found == {
        ("Invalid read of size 1", "shelf.c:38"): 2,
        ("Conditional jump or move depends on uninitialised value(s)", "shelf.c:44"): 1,
        ("Conditional jump or move depends on uninitialised value(s)", "shelf.c:45"): 3,
        ("Use of uninitialised value of size 8", "shelf.c:45"): 1,
        ("Invalid read of size 4", "shelf.c:27"): 3,
        ("definitely lost", "shelf.c:11"): 5,
        ("definitely lost", "shelf.c:13"): 2,
    }


def test_process_ids_and_addresses_part_no_group():
    assert [head.partition(": ")[0] for head in heads(case_text("sanitizer/processes"))] == [
        "3 errors at /home/dev/shelf/shelf.c:27:44",
        "1 error at /home/dev/shelf/shelf.c:38:21",
    ]


def test_ctests_failures_group_by_their_reports_and_count_once():
    found = heads(case_text("sanitizer/ctest"))
    assert [head[:9] for head in found] == ["2 failure", "1 failure", "2 failure"]
    assert found[2].endswith("at shelf.c:27: Invalid read of size 4")


def test_a_failed_check_comes_before_valgrinds_report():
    text = case_text("sanitizer/ctest").replace("shelved\n", "shelf_test.c:9:test_count:FAIL: Expected 3 Was 4\n")
    assert "Expected 3 Was 4" in marks_of("ctest", text).problems[-1].message


def test_a_group_at_one_place_does_not_list_that_place_again():
    assert "(×" not in dry_run(case_text("valgrind/errors"), budget=2_000).text


def test_the_same_read_of_a_block_that_was_freed_elsewhere_is_shown_whole():
    report = case_text("sanitizer/use-after-free")
    delivered = dry_run(report + report.replace("shelf.c:37", "shelf.c:99")).text
    assert "in stale /home/dev/shelf/shelf.c:99" in delivered


def test_a_line_of_the_programs_inside_a_repeat_stays():
    report = case_text("sanitizer/use-after-free").replace("freed by", "restocked aisle 7\nfreed by")
    delivered = dry_run(report + report.replace("aisle 7", "aisle 8")).text
    assert "restocked aisle 8" in delivered
    assert delivered.count("freed by") == 1


def test_a_legend_folds_inside_another_runners_failure():
    delivered = dry_run(case_text("sanitizer/pytest"), "pytest").text
    assert "[fd]" in delivered
    assert "redzone" not in delivered


@pytest.mark.parametrize(
    ("frames", "place"),
    [
        (
            ["wrap_strlen+0x18 (libclang_rt.asan_osx_dynamic.dylib:arm64e+0x172f3)", "lend(int, char**) a.cpp:7"],
            "a.cpp:7",
        ),
        (["strcpy /src/compiler-rt/lib/asan/asan_interceptors.cpp:426:5", r"lend C:\shelf\a.c:7"], r"C:\shelf\a.c:7"),
        (
            ["operator new(unsigned long) (/srv/shelf+0x4f1) (BuildId: 2c82)", "lend(int) (/srv/shelf+0x51)"],
            "lend(int)",
        ),
        ([" (/lib/x86_64-linux-gnu/libasan.so.8+0xb8)", " (/srv/shelf+0x51)"], "/srv/shelf+0x51"),
    ],
)
def test_frames_of_other_systems_and_of_stripped_programs(frames, place):
    rows = [f"    #{n} 0x10{n} {'' if frame[0] == ' ' else 'in '}{frame}" for n, frame in enumerate(frames)]
    text = "\n".join(["==7==ERROR: AddressSanitizer: SEGV on unknown address 0x0", *rows, ""])
    assert [one.raised_at[1] for one in marks_of("sanitizer", text).problems] == [place]


@pytest.mark.parametrize(
    ("name", "old", "new", "quote"),
    [
        ("valgrind/offsets", "0 bytes after a block of size 40", "8 bytes after a block of size 44", None),
        ("valgrind/helpers", "24 bytes in 1 blocks", "24 bytes in 3 blocks", None),
        ("valgrind/pointers", "Address 0x28 is", "Address 0x30 is", "Address 0x30"),
        ("valgrind/pointers", "Address 0xdeadbeef028 is", "Address 0x4141414141 is", "Address 0x4141414141"),
        ("sanitizer/helpers", "0 bytes to the right of 16-byte", "8 bytes to the right of 24-byte", None),
        ("sanitizer/variables", "'hits' of size 4", "'hits' of size 64", "size 64"),
    ],
)
def test_a_repeat_keeps_each_value_that_differs(name, old, new, quote):
    text = case_text(name)
    assert old in text
    delivered = dry_run(text + text.replace(old, new)).text
    assert any((quote or new) in line for line in delivered.splitlines() if line.startswith("[fonn: "))


@pytest.mark.parametrize(
    ("name", "quote", "wrong"),
    [
        ("valgrind/offsets", "8 bytes after a block of size 140 alloc'd", ""),
        ("valgrind/offsets", "size 168", "size 1680"),
        ("sanitizer/helpers", "100 byte(s)", ""),
    ],
)
def test_the_guard_refuses_a_repeat_whose_marker_lacks_a_value(name, quote, wrong):
    lines, marks = cleanup.clean_lines(case_text(name)), marks_of(name)
    [fold] = [one for one in marks.folds if quote in one.label]
    assert fold.start in [one.start for one in guarded(lines, marks)[0]]
    fold.label = fold.label.replace(quote, wrong)
    assert fold.start not in [one.start for one in guarded(lines, marks)[0]]


@pytest.mark.parametrize(
    ("name", "groups", "told"),
    [
        ("valgrind/helpers", 5, ["sum_prices", "last_weight", "leak_user", "leak_config", "leak_cache"]),
        ("sanitizer/helpers", 6, ["leak_user", "leak_config", "leak_cache"]),
        ("sanitizer/buffers", 4, ["'a'", "'title'", "seg.c:11", "seg.c:12", "0x01bddb7d5e05"]),
        ("sanitizer/variables", 2, ["'hits'", "'misses'"]),
    ],
)
def test_a_cut_tells_each_caller_and_variable_behind_one_helper(name, groups, told):
    cut = dry_run(case_text(name), budget=2_000).text
    assert f"group 1 of {groups} " in cut
    assert [word for word in told if word not in cut] == []


def test_no_head_has_registers_when_a_test_only_printed_the_report():
    found = heads(case_text("sanitizer/pytest"))
    assert any("AddressSanitizer: " in head for head in found)
    assert not any("0x" in head for head in found)


@pytest.mark.parametrize("place", ["handler.go:88", "handler.go:88:3", "init.lua:4"])
def test_another_languages_runtime_error_is_no_report(place):
    assert marks_of("sanitizer", f"{place}: runtime error: index out of range\n").problems == []


def test_a_cut_shows_no_diagnostic_twice():
    line = "shelf.c:8:3: runtime error: division by zero\n"
    cut = dry_run("".join(f"{line}GET /item/{n * n} 500\n" for n in range(60)), budget=1_500).text
    assert "is 60 errors" in cut
    assert "also in group" not in cut
