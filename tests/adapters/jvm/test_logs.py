"""The logs of test classes that passed, and Spring's description of a context."""

import re

import pytest
from support import case_text, dry_run

from fonn.adapters import registry
from fonn.engine.groups.group import groups_of

BOOT_3 = "2026-03-04T10:15:02.118+01:00  INFO 4120 --- [clinic] [           main] dev.clinic.Desk      : {}"
LAYOUTS = (
    BOOT_3,
    "2021-03-04 10:15:02.118 DEBUG 4120 --- [           main] dev.clinic.Desk                          : {}",
    "10:15:02.118 [main] DEBUG dev.clinic.Desk - {}",
    "10:15:02.118 [Test worker] INFO dev.clinic.Desk -- {}",
    "2026-03-04 10:15:02,118 INFO  [dev.cli.Desk] (main) {}",
    "[main] INFO dev.clinic.Desk - {}",
    "Mar 04, 2026 10:15:02 AM dev.clinic.Desk open\nINFO: {}",
)
OPENING = "[INFO] --- surefire:3.5.4:test (default-test) @ clinic ---\n[INFO]  T E S T S\n"


def logs(word, layout=BOOT_3):
    return "".join(
        layout.format(f"{word} {step} the front desk") + "\n" for step in ("opens", "tidies", "staffs", "locks")
    )


def running(name):
    return f"[INFO] Running {name}\n"


def result(name, count=2, failures=0, skipped=0):
    level, verdict = ("ERROR", " <<< FAILURE!") if failures else ("INFO", "")
    counts = f"Tests run: {count}, Failures: {failures}, Errors: 0, Skipped: {skipped}"
    return f"[{level}] {counts}, Time elapsed: 1 s{verdict} -- in {name}\n"


def maven(*parts, command="mvn test"):
    return dry_run("".join((OPENING, *parts)), command).text


def passing(text):
    return running("a.FeeTest") + text + result("a.FeeTest")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_only_a_class_that_passed_loses_its_rows(layout):
    text = maven(passing(logs("fee", layout)), running("a.B"), logs("ward", layout), result("a.B", failures=1))
    assert "fee tidies" not in text
    assert logs("ward", layout) in text


@pytest.mark.parametrize(
    "news",
    [
        BOOT_3.replace(" INFO", " WARN").format("the till is open"),
        BOOT_3.replace(" INFO", "ERROR").format("the till is open"),
        BOOT_3.format("gave up after java.io.IOException: no paper"),
        BOOT_3.format("while printing") + "\n\njava.io.IOException: no paper",
        BOOT_3.format("the request was") + "\n    room 4, at noon",
        "a test printed this by itself",
    ],
)
def test_news_stays_under_the_name_of_its_class(news):
    text = maven(passing(f"{logs('fee')}{news}\n{logs('fare')}"))
    assert news in text
    assert running("a.FeeTest") in text
    assert "tidies" not in text


def test_a_line_stays_if_any_class_that_ran_beside_it_failed():
    text = maven(
        *(running("a.A"), logs("early"), running("a.B"), logs("both"), result("a.A")),
        *(running("a.C"), logs("again"), result("a.B", failures=1), logs("late"), result("a.C")),
    )
    assert [word for word in ("early", "both", "again", "late") if logs(word) in text] == ["both", "again"]


@pytest.mark.parametrize("name", ["a.HangingTest", "Waits for the pager, forever"])
def test_a_class_with_no_result_may_have_printed_any_later_line(name):
    text = maven(passing(logs("early")), running(name), passing(logs("late")))
    assert running(name) in text
    assert logs("late") in text
    assert "early tidies" not in text


def test_another_plugins_running_row_is_no_class():
    text = dry_run(running("Changeset: rooms.xml") + OPENING + passing(logs("fee")), "mvn test").text
    assert "Changeset: rooms.xml" in text
    assert "fee tidies" not in text


@pytest.mark.parametrize("failures", [0, 1])
def test_an_outer_class_has_passed_only_if_its_nested_ones_have(failures):
    text = maven(running("Visits"), logs("set-up"), running("in"), result("in", 2, failures), result("Visits", 0))
    assert (logs("set-up") in text) == bool(failures)


def test_a_class_that_ran_no_test_has_not_passed():
    assert logs("fee") in maven(running("a.A"), logs("fee"), result("a.A", count=0))


@pytest.mark.parametrize("verdict", ["SUCCESS", "FAILURE"])
def test_what_contexts_log_as_they_close_folds_in_a_green_build(verdict):
    totals = f"[INFO] Tests run: 2, Failures: 0, Errors: 0, Skipped: 0\n[INFO] BUILD {verdict}\n"
    assert (logs("hook") in maven(passing(""), logs("hook"), totals)) == (verdict == "FAILURE")


@pytest.mark.parametrize("result_row", ["Tests run: 2, Failures: 0, Errors: 0, Skipped: 0\n", result("a.A")])
@pytest.mark.parametrize("before", ["", OPENING + passing("")])
def test_another_plugins_logs_are_no_tests(before, result_row):
    plugin = "[INFO] --- exec:3.1.0:java (migrate) @ clinic ---\n" + logs("migration")
    text = f"{before}{plugin}{OPENING.splitlines()[0]}\n{result_row}[INFO] BUILD SUCCESS\n"
    assert logs("migration") in dry_run(text, "mvn test").text


@pytest.mark.parametrize("skipped", [1, 2])
def test_the_log_of_a_class_with_a_skipped_test_may_say_why(skipped):
    text = maven(passing(logs("fee")), running("a.B"), logs("docker"), result("a.B", skipped=skipped))
    assert logs("docker") in text
    assert "fee tidies" not in text


def gradle(*parts, command="gradle test"):
    return dry_run("".join(("> Task :test\n\n", *parts, "\nBUILD SUCCESSFUL in 3s\n")), command).text


def printed_by(name):
    return f"{name} > opens() STANDARD_OUT\n{logs(name, '    ' + BOOT_3)}\n"


def test_gradle_keeps_the_log_of_a_class_with_a_skipped_test():
    text = gradle(printed_by("Fee"), printed_by("Docker"), "Docker > opens() SKIPPED\n")
    assert printed_by("Docker") in text
    assert "Fee tidies" not in text


def test_gradle_keeps_all_logs_if_it_counts_a_skip_that_it_does_not_name():
    text = case_text("gradle/logs").replace("completed, 1 failed", "completed, 1 failed, 1 skipped")
    assert "Reading Fee records" in dry_run(text, "gradle test").text


def test_a_green_gradle_build_does_not_show_that_a_test_passed():
    assert "log rows of tests that did not fail" in gradle(printed_by("Fee"))


@pytest.mark.parametrize(
    "option", ["-Dlogging.level.dev.clinic=DEBUG", "-Dtest=FeeTest#one", "-D test=FeeTest", "-Dit.test=FeeIT", "-X"]
)
def test_logs_that_a_maven_command_asks_for_stay(option):
    assert logs("fee") in maven(passing(logs("fee")), command=f"mvn verify {option}")


def test_another_property_asks_for_no_logs():
    assert "fee tidies" not in maven(passing(logs("fee")), command="mvn test -Dmaven.test.failure.ignore=true")


@pytest.mark.parametrize("option", ["--tests Fee.opens", "--tests=Fee", "--info", "-i", "--debug"])
def test_logs_that_a_gradle_command_asks_for_stay(option):
    assert printed_by("Fee") in gradle(printed_by("Fee"), command=f"./gradlew test {option}")


def test_display_names_share_one_marker():
    names = ("Fees, by zone", "when the room is free (weekdays)", "GET /wards/{id}", "Überweisung - am Abend")
    text = maven(*(running(name) + result(name) for name in names), "[INFO] BUILD SUCCESS\n")
    assert "4 passing suites" in text
    assert "Running" not in text


@pytest.mark.parametrize(
    ("whole", "part"),
    [("BUILD FAILED in", "stopped in"), ("WardTest > writes() FAILED", ""), ("There were failing tests", "Timeout")],
)
def test_gradles_logs_stay_unless_every_failure_is_known(whole, part):
    text = case_text("gradle/logs")
    assert "Reading Fee records" not in dry_run(text, "gradle test").text
    assert "Reading Fee records" in dry_run(text.replace(whole, part), "gradle test").text


def test_a_context_that_differs_is_described():
    before, name, after = case_text("maven/spring-boot").partition("Running dev.clinic.NightTest")
    text = dry_run(before + name + after.replace('["paging"]', '["night"]', 4), "mvn test").text
    assert (text.count('["paging"]'), text.count('["night"]')) == (1, 1)


def test_the_closing_list_alone_describes_a_context_once():
    text = dry_run(case_text("maven/spring-boot").partition("[INFO] Results:")[2], "mvn test").text
    assert text.count("contextCustomizers") == 1
    assert all(name in text for name in ("locksTheDoor", "wakesTheNurse", "pagesTheDoctor", "pagesTwice"))


def test_tests_that_wait_for_one_context_are_one_group():
    text = dry_run(case_text("maven/spring-boot"), "mvn test", exit_code=1, budget=2_500).text
    assert re.search(r"of 2 is 3 failures \(such as \S+\): \S+ ApplicationContext failure threshold", text)
    assert "No qualifying bean of type 'dev.clinic.Pager'" in text
    assert "described above" not in text


def test_tests_that_wait_for_two_contexts_are_two_groups():
    def waiting(name, profile):
        context = f'[MergedContextConfiguration@1a2b3c4 testClass = a.{name}, activeProfiles = ["{profile}"]]'
        error = "java.lang.IllegalStateException: ApplicationContext failure threshold (1) exceeded"
        heading = f"[ERROR] a.{name}.opens -- Time elapsed: 0.01 s <<< ERROR!"
        return f"{heading}\n{error}: skipping repeated attempt to load context for {context}\n\n"

    reports = waiting("Fee", "test") + waiting("Ward", "db") + waiting("Rota", "test")
    lines = f"{OPENING}{reports}[ERROR] Tests run: 3, Failures: 0, Errors: 3, Skipped: 0\n".split("\n")
    groups = groups_of(registry.run("maven", lines, frozenset()).problems, lines)
    assert [[one.file for one in group.members] for group in groups] == [["Fee", "Rota"], ["Ward"]]
