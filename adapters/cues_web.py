"""The cues of browser tests, bundlers and linters."""

FORMATS: dict[str, tuple[str, ...]] = {
    # Where no project is named, a title is known by the column of its `test(`.
    "js.playwright": (" tests using ", "] › ", ":1 › ", ":3 › ", ":5 › ", ":7 › ", ":9 › "),
    "js.bun": ("bun test v", "\n(pass) ", "\n(fail) ", " expect() calls\n"),
    "js.deno": (" ... ok (", " ... FAILED (", "\nFAILED | "),
    "js.vite_build": (" modules transformed.", " │ gzip: ", "\n✓ built in ", "error during build:"),
    "js.webpack": (" [emitted]", " [built]", "\n @ ./", "\nwebpack 5.", "\nwebpack compiled "),
    "js.next": ("▲ Next.js ", "\nRoute (app)", "\nRoute (pages)", " Generating static pages", " some ESLint rules?"),
    "js.sass": ("  root stylesheet\n", "https://sass-lang.com/d/"),
    "js.biome": ("━━━\n\n  ",),
    "js.oxlint": (" ,-[", " ╭─[", " eslint(", " typescript(", " typescript-eslint(", " unicorn(", "/eslint("),
    "js.prettier": ("ms (unchanged)", "[warn] Code style issues "),
    "js.istanbul": ("| Uncovered Line #s",),
    "python.pylint": ("************* Module ", "\nYour code has been rated at "),
    "python.pyright": (" - error: ", " - warning: "),
    "python.pre_commit": ("...Passed\n", "...Failed\n", "(no files to check)Skipped\n"),
    "python.coverage": (" Stmts   Miss",),
}
