"""A script's own rows stay, however much they look like a tool's, when nothing else is that tool's."""

import pytest
from support import dry_run


@pytest.mark.parametrize(
    "row",
    [
        "host{0} (10.0.0.{0}) ... ok",
        "test{0} (10.0.0.{0}) ... ok",
        "disk{0} (dev.sda{0}) ... ok",
        "disk{0} (dev.sda{0})\nspins up ... ok",
        "Db::connect{0} PASSED",
        "test server{0} ... ok",
        "PASS dist/chunk{0}.js",
        "    ✓ migrated table{0} 12ms",
        "  ✓ migrated table{0}",
        "✔ migrated table{0}",
        "Setting up tenant{0} (eu-west) ...",
        "Setting up tenant{0} (2.{0}) ...",
        "Get:{0} http://localhost/api/item{0} 200 OK",
        "Get:{0} http://localhost/api/item{0} ok [12 kB]",
        "Collecting sample{0}\nDownloading file{0}.csv (12 kB)",
        "Collecting sample{0}\nDownloading file{0}.zip (12 kB)\ncopying file{0} -> backup",
        "Downloading video{0} (1.{0}MiB)",
        "checking for host{0}... yes",
        "-- Looking for user{0}",
        "[{0}/40] Building report\n[{0}/40] Generating the-yearly-report-for-customer{0}.pdf",
        "  Checking service{0} v2",
    ],
)
def test_a_scripts_rows_stay(row):
    text = "".join(row.format(number * number) + "\n" for number in range(40)) + "all checked\n"
    assert text in dry_run(text, "./check.sh").text


@pytest.mark.parametrize(
    "row",
    [
        "job {0} ended with exit code {1}",
        "job {0} ended, status={1}",
        'client {0} - "GET /item/{0} HTTP/1.1" {1} 512',
        "job {0}: returncode: {1}",
    ],
)
def test_an_odd_status_is_not_similar_to_its_neighbours(row):
    text = "".join(row.format(number, 500 if number == 20 else 200) + "\n" for number in range(40))
    delivered = dry_run(text, "./check.sh", "similar").text
    assert row.format(20, 500) in delivered
    assert row.format(10, 200) not in delivered
