"""Text that lands in or among a runner's rows stays, in whatever words it is. So does a failed step's last row."""

import pytest
from support import dry_run

PRINTS = ("Lager 7731 ist gesperrt", "在庫が足りません", "stock audit [weekly]", "2 left]", "checking ...", "(stale)")
# Each has what comes before the rows, a row with room for a print, and what follows.
RUNS = {
    "pytest": ("", "test_till.py::test_adds[NUMBER] PRINTPASSED", "=== 20 passed in 0.10s ==="),
    "pytest, no parameters": ("", "test_till.py::test_adds_NUMBER PRINTPASSED", "=== 20 passed in 0.10s ==="),
    "pytest, subtests": (
        "=== test session starts ===",
        "test_till.py::test_adds PRINTSUBPASSED(coin=NUMBER)",
        "=== 1 passed in 0.10s ===",
    ),
    "unittest": ("", "test_NUMBER (till.Adds.test_NUMBER) ... PRINTok", "-" * 70 + "\nRan 20 tests in 0.1s\n\nOK"),
    "cargo": ("running 20 tests", "test till::adds_NUMBER ... PRINTok", "test result: ok. 20 passed; 0 failed"),
    "go": ("", "PRINT--- PASS: TestAddsUpTheCoins_NUMBER (0.00s)", "PASS\nok  \ttill\t0.1s"),
    "deno": ("running 20 tests from ./till.ts", "adds NUMBER ... PRINTok (1ms)", "\nok | 20 passed | 0 failed (9ms)"),
    "sympy": ("=== test process starts ===", "test_adds_NUMBER PRINTok", "=== tests finished: 20 passed, in 1 seconds"),
    "ctest": (
        "Test project /srv/till",
        " 1/20 Test #NUMBER: adds ..........PRINT   Passed    0.01 sec",
        "100% tests passed, 0 tests failed out of 20",
    ),
    "pest": (
        "\n   PASS  Tests\\TillTest",
        "  ✓ it adds NUMBER      0.01sPRINT",
        "\n  Tests:    20 passed (20 assertions)",
    ),
}


@pytest.mark.parametrize("text", PRINTS)
@pytest.mark.parametrize("runner", RUNS)
def test_a_print_inside_a_row_stays(runner, text):
    opening, row, closing = RUNS[runner]
    rows = [row.replace("NUMBER", str(n)).replace("PRINT", f"{text} " if n == 9 else "") for n in range(1, 21)]
    shown = dry_run("\n".join([opening, *rows, closing, ""]), "./check").text
    assert text in shown
    assert rows[4] not in shown


def test_a_print_is_no_reason_after_a_pass():
    rows = [f"test_till.py::test_adds[{number}] PASSED" for number in range(20)]
    rows[9] += " (but the drawer is open)"
    assert "drawer is open" in dry_run("\n".join([*rows, "=== 20 passed in 0.10s ===\n"]), "pytest -sv").text


@pytest.mark.parametrize(
    ("opening", "row", "stranger", "closing"),
    [
        ("bun test v1.2.0\n\ntill.test.ts:", "✓ adds coin {} [0.10ms]", "✓ 3 Tabellen geleert", "\n 20 pass\n 0 fail"),
        (
            "PHPUnit 9.6.7 by Sebastian Bergmann\n\nTill",
            " ✔ Adds coin {}",
            " ✔ 3 Tabellen geleert",
            "\nOK (20 tests, 20 assertions)",
        ),
        ("running 20 tests", "test till::adds_{} ... ok", "test der Leitung 3 ... ok", "test result: ok. 20 passed"),
    ],
)
def test_another_programs_line_in_the_form_of_a_row_stays(opening, row, stranger, closing):
    rows = [row.format(number) for number in range(20)]
    assert rows[4] not in dry_run("\n".join([opening, *rows, closing, ""]), "./check").text
    assert stranger in dry_run("\n".join([opening, *rows[:9], stranger, *rows[9:], closing, ""]), "./check").text


def test_a_dump_has_no_source_that_a_line_between_its_frames_could_be():
    frames = [f'  File "/usr/lib/python3.11/json/{name}.py", line 9 in run' for name in "abcdefgh"]
    frames.insert(4, "    Lager ist gesperrt")
    shown = dry_run("\n".join(["Current thread 0x01 (most recent call first):", *frames, ""]), "./check").text
    assert "Lager ist gesperrt" in shown
    assert "library frames" in shown


LAYER, OTHER = "a1" * 32, "b2" * 32
SOLVE = "ERROR: failed to solve: no space left on device"
# Each has what comes before the progress, a row of it, and what follows.
FAILED_STEPS = {
    "a context": (
        "#2 [internal] load build context",
        "#2 transferring context: {}.10GB 3.0s",
        f"#2 ERROR: full\n{SOLVE}",
    ),
    "a layer beside another": (
        "#3 [1/2] FROM example/base",
        f"#3 sha256:{LAYER} {{}}.10MB / 90.00MB 3.0s",
        f"#3 sha256:{OTHER} 2.00MB / 2.00MB 0.2s done\n#3 ERROR: unexpected EOF\n{SOLVE}",
    ),
    "a step with no end": ("#2 [internal] load build context", "#2 transferring context: {}.10GB 3.0s", SOLVE),
    "a push": (
        "0a1b2c3d4e5f: Preparing",
        "0a1b2c3d4e5f: Pushing [==>   ] {}.1MB/900MB",
        "9f8e7d6c5b4a: Pushed\nreceived unexpected HTTP status: 413",
    ),
    "the classic builder": (
        "Step 1/1 : FROM base\n ---> Running in 0a1b2c3d4e5f\nSuccessfully built 0a1b2c3d4e5f",
        "Sending build context to Docker daemon  {}.1GB",
        "Error response from daemon: no space left on device",
    ),
    "maven": (
        "[INFO] Scanning for projects...\nDownloading from central: https://repo.example/till.jar",
        "Progress (1): {}/90 MB",
        f"[INFO] {'-' * 72}\n[INFO] BUILD FAILURE\n[ERROR] Failed to execute goal on project till: Connection reset",
    ),
    "gradle": (
        "Starting a Gradle Daemon (subsequent builds will be faster)",
        "Downloading https://repo.example/part{}.jar",
        "\nFAILURE: Build failed with an exception.\n\nBUILD FAILED in 9s",
    ),
    "terraform": (
        "\nInitializing provider plugins...",
        "- Installing acme/part{} v1.0.0...",
        "Error: Failed to install provider\n\nTerraform has been successfully initialized!",
    ),
    "git": (
        "Cloning into 'till'...\nremote: Enumerating objects: 900, done.",
        "Receiving objects:  {}% (90/900), 3.10 MiB | 9.00 KiB/s",
        "fetch-pack: unexpected disconnect while reading sideband packet\nfatal: early EOF",
    ),
    "go": ("", "go: downloading example.com/part{} v1.0.0", "go: write /tmp/mod: no space left on device"),
    "apt": (
        "Reading package lists...",
        "Get:{} http://deb.example/debian stable/main amd64 part amd64 1.0 [90 kB]",
        "E: Write error - write (28: No space left on device)",
    ),
    "cargo": (
        "",
        "   Compiling part{} v1.0.0",
        "error: failed to write: No space left on device\n    Finished `dev` profile target(s) in 1s",
    ),
}


@pytest.mark.parametrize("step", FAILED_STEPS)
def test_the_last_progress_row_of_a_step_that_failed_stays(step):
    opening, row, closing = FAILED_STEPS[step]
    rows = [row.format(number) for number in (3, 5, 11, 12, 19, 26, 28, 41, 47, 60, 62, 77)]
    shown = dry_run("\n".join([opening, *rows, closing, ""]), "./build", exit_code=1).text
    assert rows[-1] in shown
    assert rows[5] not in shown
