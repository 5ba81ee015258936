"""The table of adapters. Each is a module with `mark(marks, lines, words)`, imported when one of its cues is seen."""

from __future__ import annotations

from collections.abc import Callable

from fonn.adapters.marks import Lines, Marks

# A cue is plain text that is looked for in the whole output, which starts and ends with a newline.
# Each key is a module in `adapters/`, and its last part is the adapter's name.
_FORMATS: dict[str, tuple[str, ...]] = {
    "python.pytest": (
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
    "python.unittest": ("-\nRan ", " ... ok\n", "=\nFAIL: ", "=\nERROR: "),
    "python.django": (" test database for alias ",),
    "python.sympy": ("= test process starts =", " tests finished: "),
    "python.python_traceback": ('  File "',),
    "python.python_warnings": ("Warning: ",),
    "js.jest": ("  ● ", "Test Suites: ", "PASS ", "  ✓ ", "  console.log\n", "  console.warn\n", "  console.error\n"),
    "js.vitest": (" RUN  v", " Test Files  ", "⎯⎯[", " ✓ ", "stdout | ", "stderr | "),
    "js.mocha": (" passing (", "    ✔ ", "      at Context."),
    "js.node_test": ("# Subtest: ", "✔ ", "✖ "),
    "js.node": ("    at ",),
    "php.phpunit": (" by Sebastian Bergmann", ", Assertions: ", " assertions)\n", ", Memory: ", "%)\n.", "Test::test"),
    "php.pest": ("\n   PASS  ", "\n   FAIL  ", "\n   FAILED  ", "\n  Tests:  "),
    "php.phpstan": (
        "\n  Line  ",
        "\n [ERROR] Found ",
        ":Call to ",
        ":Method ",
        ":Parameter #",
        ":Access to ",
        "[identifier=",
    ),
    "ruby.rspec": ("Failure/Error:", " seconds to load)\n"),
    "js.tsc": (" error TS",),
    "rust.cargo": ("  Compiling ", "  Checking ", " Downloaded ", " Documenting ", "  Fresh ", ".rs:"),
    "go.go": (".go:", "\ngo: downloading "),
    "native.gcc": (".c:", ".h:", ".cc:", ".cpp:", ".hpp:", ".cxx:", ".m:", ".mm:", ".cu:", "/include/c++/"),
    "python.mypy": (": error:",),
    "python.ruff": (" --> ", " fixable with ", " errors.\n", ": E501 ", ": E402 ", ": F4", ": F8", ": UP0", ": I001 "),
    "js.eslint": ("  error  ", "  warning  "),
    "rust.cargo_test": ("\ntest result: ", " ... ok\ntest ", " stdout ----\n", "\nstack backtrace:\n"),
    "go.go_test": ("=== RUN   ", "--- FAIL: ", "--- PASS: ", "\ngoroutine "),
    "native.ctest": (" Test  #", " Test #", " Test   #", " Test    #"),
    "ops.apt": ("\nGet:", "\nHit:", "\nSetting up ", "\nUnpacking "),
    "python.pip": (
        "Collecting ",
        "Requirement already satisfied",
        "Using cached ",
        "\nSuccessfully installed",
        "-> build/",
        "running egg_info",
        " eta ",
    ),
    "python.uv": ("iB)\n", " packages in ", " Built "),
    "js.npm": ("\nnpm warn ", "\nnpm WARN ", "\nnpm http ", "\nProgress: resolved", "Fetching packages...", "YN0013"),
    "native.make": ("make[", "cc -", "++ -", "clang -", "\n  CC ", "\n  CXX ", "\nchecking for "),
    "native.cmake": (
        "] Building ",
        "] Built target",
        "] Compiling ",
        "\n-- Detecting",
        "\n-- Performing Test",
        "\n-- Looking for",
    ),
    "ops.git": (" objects: ", "Resolving deltas: ", "Updating files: "),
    "generic.progress": ("%|", "] - ETA: ", "K ........", "Dload  Upload"),
}
_GENERIC = ("generic.similar", "generic.identical", "generic.diff")
_MODULES = {module.partition(".")[2]: module for module in (*_FORMATS, *_GENERIC)}

CUES = {module.partition(".")[2]: cues for module, cues in _FORMATS.items()}
REDUCERS = ("similar", "identical")


def suggested_by(lines: Lines) -> list[str]:
    """The adapters that may recognise something in these lines. `diff` only protects, so it cannot be turned off."""
    text = "\n".join(("", *lines, ""))
    found = [name for name, cues in CUES.items() if any(cue in text for cue in cues)]
    if "\n@@ -" in text:
        found.append("diff")
    return found


def run(name: str, lines: Lines, words: frozenset[str]) -> Marks:
    """Run one adapter. `words` are the command's words, which may only make it keep more."""
    module = __import__(f"fonn.adapters.{_MODULES[name]}", fromlist=["mark"])
    mark: Callable[[Marks, Lines, frozenset[str]], None] = module.mark
    marks = Marks(name)
    mark(marks, lines, words)
    return marks
