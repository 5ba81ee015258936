"""Part of the registry's table."""

CUES: dict[str, tuple[str, ...]] = {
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
}
