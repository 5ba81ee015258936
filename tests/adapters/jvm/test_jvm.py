"""What the golden cases of Maven, Gradle, the compilers and the JVM's traces do not show."""

import pytest
from support import case_text, dry_run

PASSING = (
    "[INFO] Running a.{0}Test\n"
    "[INFO] Tests run: 3, Failures: 0, Errors: 0, Skipped: 0, Time elapsed: 1 s -- in a.{0}Test\n"
)


def delivered(text, command="./build.sh", **known):
    return dry_run(text, command, exit_code=1, **known).text


def trace(*frames):
    return "java.lang.IllegalStateException: no rota\n" + "".join(f"\tat {frame}\n" for frame in frames)


@pytest.mark.parametrize(
    "frame",
    [
        "java.base/java.lang.reflect.Method.invoke(Method.java:569)",
        "java.base@21.0.2/jdk.internal.reflect.DirectMethodHandleAccessor.invoke(Unknown Source)",
        "app//org.junit.Assert.fail(Assert.java:89)",
        "org.hibernate.internal.SessionImpl.flush(SessionImpl.java:1407) ~[hibernate-core-6.4.1.Final.jar:6.4.1.Final]",
        "java.base/java.lang.Thread$$Lambda$41/0x0000000800c0a000.run(Unknown Source)",
        "dev.clinic.Visits$$SpringCGLIB$$0.book(<generated>)",
        "kotlinx.coroutines.DispatchedTask.run(DispatchedTask.kt:108)",
    ],
)
def test_known_frames_fold_but_for_the_one_that_raised(frame):
    text = delivered(trace(frame, "dev.clinic.Rota.load(Rota.java:9)", frame, frame, frame))
    assert text.count(frame) == 1
    assert "Rota.java:9" in text


def test_a_kotlin_test_with_spaces_in_its_name_is_a_frame():
    library = ["java.base/java.util.ArrayList.forEach(ArrayList.java:1596)"] * 3
    text = delivered(trace(library[0], "dev.clinic.RotaTest.covers the weekend(RotaTest.kt:14)", *library))
    assert "RotaTest.kt:14" in text
    assert text.count("ArrayList") == 2


def test_a_library_whose_own_test_runs_is_the_project():
    frames = [f"org.apache.commons.text.Wrapper.step{number}(Wrapper.java:{number})" for number in range(1, 6)]
    assert "step3" not in delivered(trace(*frames, "dev.clinic.RotaTest.wraps(RotaTest.java:9)"))
    assert "step3" in delivered(trace(*frames, "org.apache.commons.text.WrapperTest.wraps(WrapperTest.java:9)"))


def test_a_thread_dump_keeps_its_frames():
    text = trace(*(f"java.base/java.util.concurrent.Pool.step{number}(Pool.java:{number})" for number in range(9)))
    assert text in delivered(text, "jstack 4120")


def test_same_frames_names_one_earlier_stack():
    library = [f"org.junit.Runner.step{number}(Runner.java:{number})" for number in range(4)]
    first, second = (
        trace("dev.clinic.Slot.parse(Slot.java:8)", f"dev.clinic.{test}.run({test}.java:5)", *library)
        for test in ("RotaTest", "WardTest")
    )
    assert 'no rota" at Slot.java:8 from RotaTest.java:5' in delivered(first + second + first)
    reworded = first.replace("no rota", "no ward")
    assert "same frames as above at Slot.java:8 from RotaTest.java:5" in delivered(first + second + reworded)


def test_a_test_class_with_no_result_stays():
    text = "[INFO] Scanning for projects...\n[INFO] Running a.HangingTest\n"
    text += "".join(map(PASSING.format, "ABCD")) + "[INFO] BUILD FAILURE\n"
    assert "Running a.HangingTest" in delivered(text)
    assert "a.CTest" not in delivered(text)


def test_each_module_without_tests_says_so():
    goal = "[INFO] --- surefire:3.5.2:test (default-test) @ {} ---\n[INFO] No tests to run.\n[INFO] \n"
    text = delivered("".join(map(goal.format, ("rooms", "wards", "ledger"))) + "[INFO] BUILD SUCCESS\n")
    assert text.count("No tests to run.") == 3
    assert "@ wards" in text


def test_an_entry_of_the_recap_that_says_more_than_its_failure_stays():
    entry = 'SlotTest.parses:15 » NumberFormat For input string: "1h"'
    text = case_text("maven/full-traces-tail").replace(
        "Room 4 could not be booked\n[INFO]", "Room 4 is on fire\n[INFO]"
    )
    assert entry in delivered(text)
    assert "Room 4 is on fire" in delivered(text)


def tasks(*rows):
    return "".join(f"> Task :{row}\n" for row in rows) + "\nBUILD SUCCESSFUL in 2s\n"


@pytest.mark.parametrize("status", ["UP-TO-DATE", "NO-SOURCE", "FROM-CACHE", "SKIPPED"])
def test_gradle_says_when_no_test_ran(status):
    idle = [f"{task} {status}" for task in ("compileJava", "processResources", "compileTestJava", "testClasses")]
    text = delivered(tasks(*idle, f"test {status}", "check", "build"))
    assert f":test {status}" in text
    assert "testClasses" not in text
    assert f"20 {status} test tasks" in delivered(tasks(*(f"module{number}:test {status}" for number in range(20))))


def test_a_dry_run_lists_its_tasks():
    text = tasks(*(f"step{letter} SKIPPED" for letter in "ABCDEFGH"))
    assert text in delivered(text, "./gradlew build --dry-run")


def test_a_started_test_with_no_result_stays():
    rows = "".join(f"RotaTest > covers{day}() STARTED\n\nRotaTest > covers{day}() PASSED\n\n" for day in "ABCD")
    text = delivered(f"> Task :test\n\nWardTest > hangs() STARTED\n\n{rows}BUILD FAILED in 9m\n")
    assert "hangs() STARTED" in text
    assert "coversC" not in text


def test_two_errors_on_one_line_are_not_one_told_twice():
    source = "        audit.note(audit);\n"
    text = "".join(f"A.java:3: error: cannot find symbol\n{source}{' ' * column}^\n" for column in (8, 19))
    assert "retold" not in delivered(text)


def test_a_bounded_type_variable_stays():
    legend = "  where T is a type-variable:\n    T extends Comparable<T> declared in method <T>max(T,T)\n"
    assert legend in delivered(f"A.java:3: error: method max cannot be applied\n    max(a, b);\n    ^\n{legend}")


def test_under_a_budget_errors_come_before_warnings():
    warnings = "".join(f"[WARNING] /p/A.java:[{line},1] old{line}() has been deprecated\n" for line in range(1, 200))
    error = "[ERROR] /p/B.java:[7,2] cannot find symbol\n  symbol:   variable audit\n"
    text = f"[INFO] Scanning for projects...\n{warnings}{error}{warnings.replace('old', 'older')}[INFO] BUILD FAILURE\n"
    cut = delivered(text, budget=1_000)
    assert error in cut
    assert "BUILD FAILURE" in cut


def test_a_groups_head_goes_on_after_a_line_that_ends_in_a_colon():
    failure = (
        "[ERROR] dev.clinic.VisitsTest.pages{0} -- Time elapsed: 0.1 s <<< FAILURE!\n"
        'Argument(s) are different! Wanted:\npager.page("Brandt", {0});\n'
        'Actual invocation has different arguments:\npager.page("Brandt", 0);\n'
        "\tat dev.clinic.VisitsTest.check(VisitsTest.java:14)\n\n"
    )
    text = delivered("".join(map(failure.format, range(1, 30))) + "[INFO] BUILD FAILURE\n", budget=3_000)
    assert 'Wanted: ⏎ pager.page("Brandt", 1);' in text


def test_a_fork_that_crashed_is_a_problem():
    text = delivered(case_text("maven/logs-crash"), budget=1_500)
    assert "is 1 error" in text
    assert "The forked VM terminated" in text
