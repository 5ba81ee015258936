"""A lock file's hunks in a patch. A package manager wrote them, and the manifest beside them says what changed."""

from __future__ import annotations

from fonn.adapters.marks import Fold, Kind, Lines
from fonn.adapters.shared.worth import marker_pays
from fonn.engine import patches
from fonn.engine.render import Marker
from fonn.shell.traits import word_set

_NAMES = word_set("""
    package-lock.json npm-shrinkwrap.json yarn.lock pnpm-lock.yaml bun.lock deno.lock uv.lock poetry.lock pdm.lock
    Pipfile.lock pixi.lock Cargo.lock go.sum go.work.sum composer.lock Gemfile.lock Podfile.lock Package.resolved
    pubspec.lock mix.lock flake.lock gradle.lockfile packages.lock.json .terraform.lock.hcl
""")


def not_named_by(command_words: frozenset[str]) -> frozenset[str]:
    """A lock file that the command names was asked for, and stays."""
    return _NAMES - {name_of(word).lstrip("*") for word in command_words if not word.startswith(":")}


def name_of(path: str) -> str:
    return path.rstrip('"\r').rpartition("/")[2]


def markers(lines: Lines, command_words: frozenset[str]) -> list[Marker]:
    folded = not_named_by(command_words)
    found = []
    for patch in patches.find(lines):
        name = name_of(patches.path_in(lines[patch.start : patch.first_hunk]))
        if name not in folded:
            continue
        signs = [line[:1] for line in lines[patch.first_hunk : patch.stop]]
        label = f"hunks of {name} (+{signs.count('+')} -{signs.count('-')})"
        if signs and marker_pays(lines, patch.first_hunk, patch.stop, label):
            fold = Fold("compact", Kind.NOISE, patch.first_hunk, patch.stop, label)
            found.append(Marker(fold.start, fold.stop, label, [fold]))
    return found
