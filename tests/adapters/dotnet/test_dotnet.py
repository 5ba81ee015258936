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
