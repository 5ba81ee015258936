"""What must stay, and what belongs to which failure, in the output of xcodebuild, XCTest and Swift Testing."""

import pytest
from support import case_text, dry_run

from fonn.adapters import registry

TARGET = " (in target 'Ferry' from project 'Ferry')"
STEPS = [
    row for name in "ABCDEF" for row in (f"CompileC /b/{name}.o /s/{name}.m normal arm64{TARGET}", "    cd /s", "")
]
PASSING = [
    f"Test Case '-[UI.Deck test{n}]' {state}." for n in range(9) for state in ("started", "passed (0.1 seconds)")
]
TAPS = [f'    t =     {n}.10s Tap "Gate {gate}" Button' for n, gate in enumerate("ABCDE")]
OPENING = "Test Case '-[UI.Pier testPays]' started."
FAILED = "Test Case '-[UI.Pier testPays]' failed (3.3 seconds)."
RESTART = (
    "Restarting after unexpected exit, crash, or test timeout; summary will include totals from previous launches."
)


def shown(lines, **known):
    return dry_run("\n".join([*lines, ""]), "./check.sh", exit_code=1, **known).text


def problems(adapter, lines):
    return registry.run(adapter, lines, frozenset()).problems


def script(name, *printed):
    return [
        f"PhaseScriptExecution {name} /b/Script-1A.sh{TARGET}",
        "    cd /s",
        "    /bin/sh -c /b/Script-1A.sh",
        *printed,
        "Command PhaseScriptExecution failed with a nonzero exit code",
    ]


def issue(name, message="Issue recorded", arguments=""):
    return f"✘ Test {name} recorded an issue {arguments}at Fare.swift:9:5: {message}"


@pytest.mark.parametrize("opening", [[OPENING], []])
@pytest.mark.parametrize("ending", [[FAILED], [RESTART], [], [FAILED.replace("failed", "skipped")]])
def test_the_steps_of_a_test_that_did_not_pass_stay(opening, ending):
    assert "\n".join([*opening, *TAPS]) in shown([*PASSING, *opening, *TAPS, *ending, *PASSING])


def test_the_steps_of_a_passing_test_fold():
    assert "Gate" not in shown([*PASSING, OPENING, *TAPS, FAILED.replace("failed", "passed"), *PASSING])


def test_a_failure_among_the_steps_has_its_message_and_place():
    step = "    t =     6.10s     Assertion Failure: Pier.swift:20: No matches found"
    (one,) = problems("xctest", [OPENING, *TAPS, step, FAILED])
    assert (one.name, one.message, one.raised_at[1]) == ("UI.Pier testPays", "No matches found", "Pier.swift:20")


@pytest.mark.parametrize(
    ("printed", "message"), [([], RESTART.partition(";")[0]), (["Fare.swift:6: Fatal error: no"], "Fatal error: no")]
)
def test_a_crash_before_a_restart_is_one_failure(printed, message):
    (one,) = problems("xctest", [OPENING, *printed, "", RESTART, *PASSING])
    assert (one.name, one.message) == ("UI.Pier testPays", message)


@pytest.mark.parametrize(
    ("first", "below", "is_part"),
    [
        ("failed - bad timetable", "the pier is closed", True),
        ('XCTAssertEqual failed: ("1") is not equal to ("2") - see ("a")', "the pier is closed", True),
        ('XCTAssertEqual failed: ("1") is not equal to ("2")', "the pier is closed", False),
        ("failed - bad timetable", "2031-05-04 09:30:00.120 Ferry[1:2] closing", False),
        ("failed - bad timetable", TAPS[0], False),
    ],
)
def test_a_messages_further_lines(first, below, is_part):
    (one,) = problems("xctest", [OPENING, f"/s/Pier.swift:7: error: -[UI.Pier testPays] : {first}", below, FAILED])
    assert one.message == (f"{first}\n{below}" if is_part else first)


def test_the_totals_of_one_process_do_not_stand_for_a_parallel_run():
    lines = case_text("xctest/parallel").split("\n")
    assert len(problems("xctest", lines)) == 10
    assert "Executed 1 test" not in shown([*lines, *case_text("swift_testing/linux").split("\n")], budget=3_000)


@pytest.mark.parametrize(
    "prose",
    [
        f"Your team has no devices.{TARGET}",
        f"Missing package product 'Tides'{TARGET}",
        f"CocoaPods could not read /s/Podfile{TARGET}",
        f"Copy /s/a.png was skipped{TARGET}",
        "Validate the keys in /s/Keys.plist",
    ],
)
def test_prose_is_no_build_step(prose):
    assert prose in shown([*STEPS, prose, *STEPS, "** BUILD FAILED **"])


@pytest.mark.parametrize(
    "heading",
    [
        r"SwiftDriver\ Compilation\ Requirements Ferry normal arm64 com.apple.xcode.tools.swift.compiler",
        "SwiftDriverJobDiscovery normal arm64 Emitting module for Ferry",
        r"PhaseScriptExecution [CP]\ Check\ the\ pods /b/Script-1A.sh",
        "CompileAssetCatalogVariant thinned /b/Ferry.app /s/Assets.xcassets",
        "SetOwnerAndGroup dev:staff /b/Ferry.app",
        "SwiftDriver ferry normal arm64 com.apple.xcode.tools.swift.compiler",
        "Copy /b/a.json /b/b.json",
    ],
)
def test_a_steps_heading_folds(heading):
    assert heading not in shown([*STEPS, heading + TARGET, "    cd /s", *STEPS, "** BUILD SUCCEEDED **"])


@pytest.mark.parametrize(
    "said",
    [
        "/usr/local/bin/node is not executable",
        "/usr/bin/stamp -v gave up",
        "/Applications/Xcode.app/Contents/Developer/usr/bin/actool is too old",
    ],
)
def test_a_scripts_indented_output_stays_and_is_its_message(said):
    lines = [*STEPS, *script("Stamp", f"    {said}"), "** BUILD FAILED **"]
    assert said in shown(lines)
    assert problems("xcodebuild", lines)[0].message.startswith(said)


@pytest.mark.parametrize(
    "frame", ["    at run (/s/node_modules/a.js:1:1)", "\tfrom /s/a.rb:1:in 'run'", "#1  run (a:1)"]
)
@pytest.mark.parametrize("fields", [[], ["  code: 7,", "  path: 'a',", "  stack: []", "}", "Node.js v22.1.0"]])
def test_a_scripts_message_is_not_its_frames(frame, fields):
    (one,) = problems("xcodebuild", script("Stamp", "No token was given", *[frame] * 9, *fields))
    assert (one.name, one.message.split("\n")[0]) == ("PhaseScriptExecution Stamp", "No token was given")
    assert frame.strip() not in one.message


@pytest.mark.parametrize(("ends", "staying"), [(1, 2), (2, 1), (3, 0)])
def test_a_hung_test_stays_though_a_namesake_passed(ends, staying):
    start, end = "◇ Test total() started.", "✔ Test total() passed after 0.001 seconds."
    others = [f"◇ Test books{n}() started." for n in range(9)]
    ended = [row.replace("started.", "passed after 0.001 seconds.") for row in others]
    assert shown([*[start] * 3, *others, *[end] * ends, *ended]).count(start) == staying


@pytest.mark.parametrize(
    ("above", "is_sure"),
    [
        ([], True),
        ([issue("b()")], True),
        ([issue("a()"), "✘ Test a() failed after 0.1 seconds with 1 issue."], True),
        ([issue("a()")], False),
        ([issue("a()").replace("an issue", "a known issue")], False),
        (["◇ Test b() started.", "◇ Test b() started.", issue("b()")], False),
    ],
)
def test_a_comment_is_an_issues_only_if_it_can_be_no_others(above, is_sure):
    found = problems("swift_testing", [*above, issue("b()"), "↳ the pier is closed"])
    assert [one for one in found if "pier" in one.message] == found[-1:] * is_sure


def test_a_comment_of_no_sure_issue_outlasts_a_cut():
    many = [issue("a(n:)", f"Caught error: late({n})", f"with 1 argument n → {n} ") for n in range(200)]
    assert "\n↳ the pier is closed\n" in shown([*many[:99], "↳ the pier is closed", *many[99:]], budget=2_000)


def test_cases_that_fail_alike_fold_and_keep_their_arguments():
    lines = []
    for n in range(30):
        lines += [f"◇ Passing 1 argument n → {n} to a(n:)", issue("a(n:)", arguments=f"with 1 argument n → {n} ")]
    text = shown([*lines, "✘ Test run with 1 test failed after 0.1 seconds with 30 issues."])
    assert text.count("Issue recorded") == 1
    assert all(f"n → {n}" in text for n in range(30))
    assert lines[-2] in shown(lines)


@pytest.mark.parametrize(
    ("counts", "failed"),
    [
        ("5 issues", 5),
        ("5 issues (including 1 known issue)", 4),
        ("9 issues (including 2 warnings and 1 known issue)", 6),
    ],
)
def test_known_issues_and_warnings_are_no_failures(counts, failed):
    marks = registry.run(
        "swift_testing", [f"✘ Test run with 8 tests failed after 0.1 seconds with {counts}."], frozenset()
    )
    assert [count for _, count, _ in marks.totals] == [failed]
