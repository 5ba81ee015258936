"""The table of adapters. Each is a module with `mark(marks, lines, words)`, imported when one of its cues is seen."""

from __future__ import annotations

from collections.abc import Callable

from fonn.adapters.marks import Lines, Marks

# A cue is plain text that is looked for in the whole output, which starts and ends with a newline.
CUES: dict[str, tuple[str, ...]] = {
    # Python.
    "pytest": (
        "= test session starts =",
        "= FAILURES =",
        "= ERRORS =",
        "= warnings summary",
        "-- Docs: https://docs.pytest.org/",
        "= short test summary info =",
        "\nE   ",
        " PASSED",
        " passed in ",
        "%]\n",
    ),
    "unittest": ("-\nRan ", " ... ok\n", "=\nFAIL: ", "=\nERROR: "),
    "django": (" test database for alias ",),
    "sympy": ("= test process starts =", " tests finished: "),
    "python_traceback": ('  File "',),
    "python_warnings": ("Warning: ",),
    # JavaScript. These cues do not start at a newline, since a workspace's prefix may come first.
    "jest": ("  ● ", "Test Suites: ", "PASS ", "  ✓ ", "  console.log\n", "  console.warn\n", "  console.error\n"),
    "vitest": (" RUN  v", " Test Files  ", "⎯⎯[", " ✓ ", "stdout | ", "stderr | "),
    "mocha": (" passing (", "    ✔ ", "      at Context."),
    "node_test": ("# Subtest: ", "✔ ", "✖ "),
    "node": ("    at ",),
    # PHP and Ruby.
    "phpunit": (" by Sebastian Bergmann", ", Assertions: ", " assertions)\n", ", Memory: ", "%)\n.", "Test::test"),
    "pest": ("\n   PASS  ", "\n   FAIL  ", "\n   FAILED  ", "\n  Tests:  "),
    "phpstan": (
        "\n  Line  ",
        "\n [ERROR] Found ",
        ":Call to ",
        ":Method ",
        ":Parameter #",
        ":Access to ",
        "[identifier=",
    ),
    "rspec": ("Failure/Error:", " seconds to load)\n"),
    # Compilers and checkers, and their test runners.
    "tsc": (" error TS",),
    "cargo": ("  Compiling ", "  Checking ", " Downloaded ", " Documenting ", "  Fresh ", ".rs:"),
    "go": (".go:", "\ngo: downloading "),
    "gcc": (".c:", ".h:", ".cc:", ".cpp:", ".hpp:", ".cxx:", ".m:", ".mm:", ".cu:", "/include/c++/"),
    "mypy": (": error:",),
    "ruff": (" --> ", " fixable with ", " errors.\n", ": E501 ", ": E402 ", ": F4", ": F8", ": UP0", ": I001 "),
    "eslint": ("  error  ", "  warning  "),
    "cargo_test": ("\ntest result: ", " ... ok\ntest ", " stdout ----\n", "\nstack backtrace:\n"),
    "go_test": ("=== RUN   ", "--- FAIL: ", "--- PASS: ", "\ngoroutine "),
    "ctest": (" Test  #", " Test #", " Test   #", " Test    #"),
    # Installers and builds.
    "apt": ("\nGet:", "\nHit:", "\nSetting up ", "\nUnpacking "),
    "pip": (
        "Collecting ",
        "Requirement already satisfied",
        "Using cached ",
        "\nSuccessfully installed",
        "-> build/",
        "running egg_info",
        " eta ",
    ),
    "uv": ("iB)\n", " packages in ", " Built "),
    "npm": ("\nnpm warn ", "\nnpm WARN ", "\nnpm http ", "\nProgress: resolved", "Fetching packages...", "YN0013"),
    "make": ("make[", "cc -", "++ -", "clang -", "\n  CC ", "\n  CXX ", "\nchecking for "),
    "cmake": (
        "] Building ",
        "] Built target",
        "] Compiling ",
        "\n-- Detecting",
        "\n-- Performing Test",
        "\n-- Looking for",
    ),
    "git": (" objects: ", "Resolving deltas: ", "Updating files: "),
    "progress": ("%|", "] - ETA: ", "K ........", "Dload  Upload"),
}
REDUCERS = ("similar", "identical")


def suggested_by(lines: Lines) -> list[str]:
    """The adapters that may recognise something in these lines. `diff` only protects, so it cannot be turned off."""
    text = "\n".join(("", *lines, ""))
    found = [name for name, cues in CUES.items() if any(cue in text for cue in cues)]
    return found + ["diff"] * ("\n@@ -" in text)


def run(name: str, lines: Lines, words: frozenset[str]) -> Marks:
    """Run one adapter. `words` are the command's words, which may only make it keep more."""
    mark: Callable[[Marks, Lines, frozenset[str]], None] = __import__(f"fonn.adapters.{name}", fromlist=["mark"]).mark
    marks = Marks(name)
    mark(marks, lines, words)
    return marks
