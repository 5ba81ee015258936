"""What tests share: running fonn, and the golden cases."""

import os
import re
import subprocess
import sys
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from unittest import mock

from fonn import limits, paths
from fonn.engine import cleanup, describing, render
from fonn.engine.guard import Guard
from fonn.engine.ledger import Ledger
from fonn.engine.observation import Observation
from fonn.engine.pipeline import decide
from fonn.engine.streams import ci_log
from fonn.engine.streams.stream import Stream
from fonn.settings import Settings
from fonn.store.record import to_bytes, to_text
from fonn.system import WINDOWS

ROOT = Path(__file__).parent.parent
CASES = ROOT / "tests" / "cases"
FONN = str(Path(sys.executable).with_name("fonn.exe" if WINDOWS else "fonn"))
# These hide no line: a group's head, its variants and its members, a part of a long line, and what adds up the rest.
NOTE = re.compile(
    r"\[fonn: (?:(?:also in |this |the other \d+ of )?(?:warning |exception )?group "
    r"|repeated (?:at |\d+×)(?!.*, lines? [\d-]+\]$)"
    r"|\d+ more groups? |part of line |also named in |no room for |shown above: |the tool counts "
    r"|\d+ \w+ (?:and \d+ \w+ )?in \d+ groups, all new)"
)
MARKER = re.compile(r"\[fonn: .*?\blines? (\d+)(?:-(\d+))?(?:\]$|[,;:] )")
NOISY = "start of the run\n" + "waiting for the database to come up\n" * 200 + "end of the run\n"


def run_fonn(*arguments, stdin=b"", env=None, cwd=None):
    """Run the installed command. `env` adds to the test's environment; the result holds bytes."""
    data = to_bytes(stdin) if isinstance(stdin, str) else stdin
    return subprocess.run(
        [FONN, *map(str, arguments)],
        input=data,
        capture_output=True,
        env=os.environ | (env or {}),
        cwd=cwd,
        timeout=120,
    )


def footer_id(text):
    text = to_text(text) if isinstance(text, bytes) else text
    return re.findall(r"^\[fonn: .* show (\w{8}), optionally", text, re.MULTILINE)[-1]


def write_config(text):
    path = Path(paths.config_file())
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def dry_run(text, command="", level="standard", **known):
    """The pipeline's decision, with no lower limit on size, so that cases can be short."""
    with mock.patch.multiple(limits, MIN_LENGTH=0, MIN_SAVING=-1_000):
        return decide(Observation(text, command=command, **known), Settings(level=level))


def guarded(lines, *all_marks):
    """The folds that the guard accepts of these marks, and its refusals."""
    stream, ledger = Stream("", range(len(lines)), list(lines)), Ledger(len(lines), [range(len(lines))])
    stream.marks = list(all_marks)
    describing.enter(stream, all_marks, ledger)
    guard = Guard([stream], ledger)
    return guard.verified_folds(), guard.refusals


@dataclass
class Case:
    """`NAME.txt` is a tool's output, `NAME.golden` what the model reads, and `[NAME]` in `cases.toml` the rest."""

    adapter: str
    name: str
    command: str
    exit_code: int = 0
    keeps: list = field(default_factory=list)
    """Facts that must reach the model at every level."""
    decoy: bool = False
    """It looks like the adapter's format, and the adapter must fold nothing. A decoy has no golden file."""

    @property
    def text(self):
        return to_text((CASES / self.adapter / f"{self.name}.txt").read_bytes())

    @property
    def golden(self):
        return CASES / self.adapter / f"{self.name}.golden"

    def __str__(self):
        return f"{self.adapter}/{self.name}"


def case_text(name):
    return (CASES / f"{name}.txt").read_text(encoding="utf-8")


def all_cases():
    return [
        Case(index.parent.name, name, **about)
        for index in sorted(CASES.glob("*/cases.toml"))
        for name, about in tomllib.loads(index.read_text(encoding="utf-8")).items()
    ]


def squeezed(text):
    return " ".join(text.split())


def is_told(fact, text):
    """A test's id or a place may stand in parts in one marker, after its file."""
    if squeezed(fact) in squeezed(text):
        return True
    if not re.match(r"[\w./\\-]+\.\w+(?:::|[:(]\d)", fact):
        return False
    parts = [rf"(?<!\w){re.escape(part.rstrip(')'))}(?!\w)" for part in re.split(r"::|[:(,](?=\d)", fact)]
    lists = (line for line in text.splitlines() if NOTE.match(line) or line.startswith("[fonn: repeated "))
    notes = [re.sub(r", lines? [\d-]+\]$", "", line) for line in lists]
    return any(all(re.search(part, note) for part in parts) for note in notes)


def places_listed_in(line):
    """The places that a reader puts together from the marker under a repeated diagnostic."""
    marker = re.fullmatch(r"\[fonn: repeated (?:at |(\d+)×(?::| (?=in )) ?)(.*?)(?:, lines? [\d-]+)?\]", line)
    places = []
    for part in marker[2].split("; ") if marker else ():
        in_file = re.fullmatch(r"(?:\d+ |more )?in (.+): ([^a-z]+)", part)
        if in_file is None:
            entries = (re.fullmatch(r"(.*?)(?: \(×(\d+)\))?", entry).groups() for entry in part.split(" | "))
            places += (place for place, times in entries for _ in range(int(times or 1)))
            continue
        for numbers, times in re.findall(r"(\(?\d[\d:,]*\)?)(?: \(×(\d+)\))?", in_file[2]):
            places += [in_file[1] + (numbers if numbers[0] == "(" else f":{numbers}")] * int(times or 1)
    return places


def missing_from(text, facts):
    """Those that are neither in the text nor in one of its lists of places."""
    whole = squeezed(text)
    listed = " ".join(f"{place}:" for line in text.splitlines() for place in places_listed_in(line))
    return [fact for fact in facts if squeezed(fact) not in whole and f"{fact}:" not in listed]


def assert_accounted_for(original, delivered):
    """Kept lines are the original's, in order and only cleaned; markers cover exactly the others."""
    raw, cleaned = cleanup.split_lines(original), cleanup.clean_lines(original)
    log = ci_log.read(cleaned, fetched_from_ci=False, keeps_times=False)
    in_ci = log.shown if log else cleaned
    position = 0
    for line in cleanup.split_lines(delivered)[:-1]:
        if NOTE.match(line):
            continue
        if line.startswith(render.OPENING):
            first, last = MARKER.match(line).groups()
            assert int(first) == position + 1
            position = int(last or first)
        else:
            assert line == raw[position] or unpadded(line) in (unpadded(cleaned[position]), unpadded(in_ci[position]))
            position += 1
    assert position == len(raw)


def unpadded(line):
    return re.sub(r"([-=_.─━═⎯┄―])\1+", r"\1", re.sub(r"(?<!\S)(_ )+_$", "_", squeezed(line)))
