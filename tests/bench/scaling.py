"""How the hook's time and memory grow with the output, and how it and `show` fare on a large archive."""

import json
import re
import sqlite3
import tempfile
from contextlib import closing

from installed import FONN, Install, pytest_run

ARCHIVED = 100_000


def by_size(install):
    print(f"{'output':>12}{'seconds':>9}{'bare starts':>13}{'peak MB':>9}")
    for size, rounds in ((50_000, 21), (500_000, 11), (5_000_000, 5), (50_000_000, 3)):
        hook, payload = install.hook("PostToolUse"), install.payload(pytest_run(size))
        assert b"[fonn: shortened" in install.timed(hook, payload)[1]
        seconds, bare = install.compared(hook, payload, rounds)
        print(f"{size:12,}{seconds:9.3f}{seconds / bare:13.1f}{install.peak_megabytes(hook, payload):9.0f}")


def by_archive(install):
    hook, payload = install.hook("PostToolUse"), install.payload(pytest_run(50_000))
    output_id = re.search(rb"show (\w+),", install.timed(hook, payload)[1])[1].decode()
    print(f"\n{'archived':>12}{'hook ms':>9}{'show ms':>9}")
    for copies in (0, ARCHIVED):
        with closing(sqlite3.connect(f"{install.home}/fonn/archive.db")) as archive, archive:
            row = archive.execute("SELECT * FROM outputs WHERE id = ?", (output_id,)).fetchone()
            rows = ((f"{number:08}", row[1] - number, *row[2:]) for number in range(copies))
            archive.executemany(f"INSERT INTO outputs VALUES ({', '.join('?' * len(row))})", rows)
        times = [install.compared(argv, payload, 21)[0] * 1e3 for argv in (hook, [FONN, "show", output_id])]
        count = len(json.loads(install.fonn("list", "--json", "--limit", "1000000")))
        print(f"{count:12,}{times[0]:9.1f}{times[1]:9.1f}")


if __name__ == "__main__":
    for benchmark in (by_size, by_archive):
        with tempfile.TemporaryDirectory() as home:
            installed = Install(home)
            installed.env["FONN_MAX_ARCHIVE_MB"] = "5000"
            benchmark(installed)
