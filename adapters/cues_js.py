"""Part of the registry's table. These cues do not start at a newline: a workspace's prefix may come first."""

CUES: dict[str, tuple[str, ...]] = {
    "jest": ("  ● ", "Test Suites: ", "PASS ", "  ✓ ", "  console.log\n", "  console.warn\n", "  console.error\n"),
    "vitest": (" RUN  v", " Test Files  ", "⎯⎯[", " ✓ ", "stdout | ", "stderr | "),
    "mocha": (" passing (", "    ✔ ", "      at Context."),
    "node_test": ("# Subtest: ", "✔ ", "✖ "),
    "node": ("    at ",),
}
