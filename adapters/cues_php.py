"""Part of the registry's table."""

CUES: dict[str, tuple[str, ...]] = {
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
}
