"""What the golden cases of .NET's tools do not show."""

from support import case_text, dry_run


def delivered(text, **known):
    return dry_run(text, "dotnet test", exit_code=1, **known).text


def test_what_a_passing_test_printed_keeps_its_row():
    rows = "".join(f"  Passed Fares.Zone{letter} [1 ms]\n" for letter in "ABCDEF")
    printed = "  Passed Fares.Night [2 ms]\n  Standard Output Messages:\n the tariff is stale\n"
    text = delivered(f"{rows}{printed}\n{rows}Test Run Successful.\n")
    assert printed in text
    assert "ZoneC" not in text


def test_xunits_copy_stays_where_vstest_does_not_tell_the_failure():
    logged = case_text("dotnet_test/xunit").partition("  Failed ")[0]
    assert "Actual:   1200" in delivered(logged)


def test_a_line_that_only_xunits_copy_has_stays():
    text = case_text("dotnet_test/xunit").replace("]       Expected: 900", "]       Expected: 950", 1)
    assert "Expected: 950" in delivered(text)


def test_the_same_error_in_another_framework_stays():
    error = "/p/A.cs(3,9): error CS0103: The name 'Lock' does not exist [/p/A.csproj::TargetFramework={}]\n"
    text = delivered(2 * (error.format("net8.0") + error.format("net48")) + "    2 Error(s)\n")
    assert (text.count("net8.0"), text.count("net48")) == (1, 1)


def test_under_a_budget_every_failing_test_is_named():
    failure = case_text("dotnet_test/mstest").partition("  Failed LetsAnAdultIn")[2].partition("  Failed ")[0]
    text = "".join(f"  Failed Gate{number}{failure.replace('tariff', f'zone{number % 3}')}" for number in range(60))
    cut = delivered(text + "Test Run Failed.\n", budget=3_000)
    assert [number for number in range(60) if f"Gate{number}" not in cut] == []
    assert all(f"zone{number}.json" in cut for number in range(3))


def test_the_terminal_loggers_failures_form_groups_that_add_up():
    text = delivered(case_text("dotnet_test/terminal-logger"), budget=2_500)
    assert "is 6 failures at FareTests.cs:line 11: System.Collections.Generic.KeyNotFoundException" in text
    assert "could not place" not in text


def test_the_terminal_logger_may_print_a_failure_on_one_line():
    error = "    /sdk/Test.targets(48,5): error TESTERROR: Fares.Zone{0} (1s {0}ms): Error Message: no tariff\n"
    totals = "Test summary: total: 60, failed: 60, succeeded: 0, skipped: 0, duration: 4.6s\n"
    text = delivered("".join(map(error.format, range(60))) + totals)
    assert text.count("no tariff") == 1
    assert all(f"Zone{number}" in text for number in range(60))


def test_xunits_copy_folds_under_the_terminal_logger():
    message = "System.InvalidOperationException : the nested run said:"
    frame = "/home/dev/tram/Checks/FareTests.cs(21,0): at Tram.Checks.FareTests.QuotesAnotherRun()"
    rows = ("Tram.Checks.FareTests.QuotesAnotherRun [FAIL]", f"  {message}", "  Stack Trace:", f"    {frame}")
    logged = "".join(f"[xUnit.net 00:00:00.48]     {row}\n" for row in rows)
    assert "[xUnit.net" not in delivered(logged + case_text("dotnet_test/terminal-logger"))


def test_only_a_tests_last_try_counts_as_a_failure():
    text = delivered(case_text("dotnet_test/retries"), budget=1_100)
    assert "group 1 of 1 is 1 failure]\nfailed (try 2) Tram.Tests.GateTests.CountsExits" in text


def test_no_marker_quotes_a_long_warning_again():
    reason = "was restored using '" + ", ".join(f".NETFramework,Version=v4.{minor}" for minor in range(9)) + "'"
    text = "".join(
        f"/p/{project}/{project}.csproj : warning NU1701: Package '{package} 5.0.1' {reason} [/p/Tram.sln]\n"
        for project in ("Fares", "Gate", "Depot")
        for package in ("Punch", "Bell")
    )
    shown = dry_run(f"{text}\nBuild succeeded.\n\n{text}    6 Warning(s)\n", "dotnet build").text
    assert shown.count("was restored using") == 2
    assert shown.count("Depot.csproj") == 2
