"""Part of the registry's table."""

CUES: dict[str, tuple[str, ...]] = {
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
}
