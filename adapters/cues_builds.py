"""Part of the registry's table."""

CUES: dict[str, tuple[str, ...]] = {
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
