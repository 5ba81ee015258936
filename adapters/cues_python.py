"""Part of the registry's table."""

CUES: dict[str, tuple[str, ...]] = {
    "pytest": (
        "= test session starts =",
        "= FAILURES =",
        "= ERRORS =",
        "= warnings summary",
        "= short test summary info =",
        "\nE   ",
        " PASSED",
        " passed in ",
        "%]\n",
    ),
}
