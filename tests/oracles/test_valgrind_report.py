"""The real Valgrind on a generated program: each error in its XML report is counted, and its places reach the model."""

import random
import re
import subprocess
from xml.etree import ElementTree

import pytest
from support import dry_run

from fonn.adapters import registry

pytestmark = pytest.mark.tools

BUGS = (
    "int *row = malloc(8); row[2] = 1; free(row);",
    "int *row = malloc(8); free(row); total += *row;",
    "int *row = malloc(8); if (*row) total++; free(row);",
    'strdup(total < 0 ? "Moss" : "Tides");',
)


def run(folder, *command):
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", timeout=300, check=True).stderr


@pytest.mark.parametrize("seed", range(2))
def test_valgrind(tmp_path, seed):
    chance = random.Random(seed)
    source = [
        "#include <stdlib.h>\n#include <string.h>\nint total;",
        *(f"void bug{n}(void) {{ {bug} }}" for n, bug in enumerate(BUGS)),
        *(f"void step{n}(void) {{ bug{chance.randrange(len(BUGS))}(); }}" for n in range(30)),
        "int main(void) {",
        *(f"step{n}();" for n in range(30)),
        "}\n",
    ]
    (tmp_path / "shelf.c").write_text("\n".join(source), encoding="utf-8")
    run(tmp_path, "gcc", "-g", "-w", "-fno-builtin", "shelf.c", "-o", "shelf")
    output = run(tmp_path, "valgrind", "--leak-check=full", "./shelf")
    run(tmp_path, "valgrind", "--leak-check=full", "--xml=yes", "--xml-file=report.xml", "./shelf")
    errors = ElementTree.parse(tmp_path / "report.xml").findall("error")
    places = [
        [f"shelf.c:{frame.findtext('line')}" for frame in error.iter("frame") if frame.findtext("file") == "shelf.c"]
        for error in errors
    ]

    problems = registry.run("valgrind", output.splitlines(), frozenset()).problems
    assert len(errors) == 30
    assert [problem.raised_at[1] for problem in problems] == [own[0] for own in places]
    delivered = dry_run(output, "valgrind ./shelf").text
    assert set(re.findall(r"shelf\.c:\d+", delivered)) == {place for own in places for place in own}
    assert len(delivered) < len(output) / 2
