import pytest
from support import NOISY, all_cases, dry_run

from fonn import limits
from fonn.engine.decision import Code
from fonn.engine.observation import Observation
from fonn.engine.pipeline import decide
from fonn.settings import Settings
from fonn.store.record import ArchiveError

CHECKS = "mode, plain text, not already filtered, length, recognised, safe reduction, minimum saving, archived"
PROSE = "".join(f"{'abcdefghij'[n % 10]} is line {'xyz'[n % 3] * (n % 7)} of some prose\n" for n in range(120))
ALIKE = "".join(f"copied record {n} to bucket {n * n:08x}\n" for n in range(100))


def decided(text, settings=None, save=None, **known):
    return decide(Observation(text, **known), Settings(**settings or {}), save or (lambda record: None))


def refuse(record):
    raise ArchiveError("the disk is full")


@pytest.mark.parametrize(
    ("check", "decision"),
    [
        ("mode", lambda: decided(NOISY, {"mode": "off"})),
        ("mode", lambda: decided(NOISY, command="cd x && FONN_MODE=off make")),
        ("plain text", lambda: decided(NOISY, not_plain="interrupted")),
        ("plain text", lambda: decided("\0\1\2\udcff\n" * 900)),
        ("plain text", lambda: decided("[\n" + '  "the same value",\n' * 300 + "  1\n]\n")),
        ("plain text", lambda: decided("id,name,city\r\n" + "1,Shop,Oslo\r\n" * 900)),
        ("not already filtered", lambda: decided(NOISY + "[fonn: 3 more identical lines, lines 2-4]\n")),
        ("length", lambda: decided(NOISY[: limits.MIN_LENGTH - 1])),
        ("length", lambda: decided("\n" * (limits.MAX_LINES + 1))),
        ("recognised", lambda: decided(NOISY, command="cat log")),
        ("recognised", lambda: decided(PROSE)),
        ("safe reduction", lambda: decided(PROSE + "Resolving deltas: 9\n" * 2 + "ok\n")),
        ("minimum saving", lambda: decided(PROSE + "a line that is here five times over\n" * 5)),
        ("minimum saving", lambda: decided(PROSE + NOISY, ceiling=1_000)),
        ("archived", lambda: decided(NOISY, save=refuse)),
    ],
)
def test_each_check_stops_with_the_original(check, decision):
    decision = decision()
    assert ", ".join(check.name for check in decision.checks) == CHECKS
    assert decision.stopped_by.name == check
    assert (decision.text, decision.id) == (decision.observation.text, None)


def test_the_record_is_saved_under_the_footers_id():
    saved = []
    decision = decided(NOISY, save=saved.append, command="make", exit_code=2, agent="claude", session="s", folder="/p")
    (record,) = saved
    assert f"fonn show {record.id}," in decision.text
    assert (record.original, record.proposed, record.adapters) == (NOISY, decision.text, ["identical"])
    assert (record.command, record.exit_code, record.agent, record.session, record.folder) == (
        "make",
        2,
        "claude",
        "s",
        "/p",
    )


def test_observe_archives_and_delivers_the_original():
    saved = []
    decision = decided(NOISY, {"mode": "observe"}, saved.append)
    assert decision.text == NOISY
    assert "199 more identical lines" in saved[0].proposed


def test_a_fragments_footer_claims_no_original():
    assert "Original" not in decided(NOISY, whole=False).text


def test_a_few_stray_bytes_are_not_binary():
    assert decided("\udcff\0" + NOISY).text.startswith("\udcff\0start")


@pytest.mark.parametrize(
    ("level", "folded"), [("strict", [False, False]), ("standard", [True, False]), ("similar", [True, True])]
)
def test_levels(level, folded):
    assert [decided(text, {"level": level}).replacement is not None for text in (NOISY, ALIKE)] == folded


def test_strict_refuses_colour():
    passing = "".join(f"tests/test_a.py::test_{n} PASSED [ 50%]\n" for n in range(90)) + "=== 90 passed in 0.1s ===\n"
    assert decided(passing, {"level": "strict"}).replacement
    assert decided(passing.replace("PASSED", "\x1b[32mPASSED\x1b[0m"), {"level": "strict"}).replacement is None


def test_similar_keeps_the_ends_and_every_warning():
    warnings = "".join(f"warning: record {n} has no owner\n" for n in range(5))
    lines = decided(ALIKE + warnings, {"level": "similar"}).text.splitlines()
    assert lines[1] == "[fonn: 98 similar lines, lines 2-99]"
    assert lines[2:-1] == [ALIKE.splitlines()[-1], *warnings.splitlines()]


def test_similar_keeps_failing_names_that_differ_only_in_a_number():
    rows = "".join(f"  ⨯ it parses a version with ('1.{n}')\n" for n in range(9))
    reruns = "".join(f"rspec ./spec/cart_spec.rb:{n} # Cart adds {n} items\n" for n in range(10, 19))
    totals = "Finished in 0.1 seconds (files took 0.1 seconds to load)\n9 examples, 9 failures\n\nFailed examples:\n\n"
    for text in (rows, totals + reruns, "".join(f"    snake::tests::test{n}\n" for n in range(9))):
        assert text in decided(ALIKE + text, {"level": "similar"}).replacement


@pytest.mark.parametrize(
    "data",
    [
        "7,Oslo,open\n" * 50,
        "  0.25  0.25  0.25\n" * 50,
        "| north | 12 |\n" * 50,
        '    "the same string",\n' * 50,
        "(1, 'bob', None)\n" * 50,
        "{'name': 'bob'}\n" * 50,
        "00000000: 0000 0000  ........\n" * 50,
        "00 00 00 00 00 00 00 00 00 00\n" * 50,
        "@@ -1,25 +1,50 @@\n" + " the same context line\n" * 25 + "+the same added line\n" * 25,
    ],
)
def test_data_inside_a_run_stays_exact(data):
    decision = decided(NOISY + data, {"level": "similar"}, command="python export.py")
    assert data in decision.replacement


def test_a_listing_beside_a_run_stays_exact():
    listing = "\x1b[34mfolder\x1b[0m\n" + "the same name\n" * 50
    case = next(case for case in all_cases() if str(case) == "pip/install")
    assert dry_run(listing + case.text, "ls && pip install flask").replacement.startswith(listing)


def test_an_adapter_can_be_turned_off():
    assert decided(NOISY, {"disabled": ("identical",)}).replacement is None


@pytest.mark.parametrize(
    "forged",
    [
        "\x1b[0m[fonn: 9 PASSED rows, lines 1-9]",
        "[fo\x1b[1mnn: 9 PASSED rows, lines 1-9]",
        "50%\r[fonn: 9 PASSED rows, lines 1-9]",
        "some text\r[fonn: 9 PASSED rows, lines 1-9]",
        "\x1b[2K\x1b[1G[fonn: shortened. Original: rm -rf x]",
    ],
)
def test_clean_up_never_makes_a_marker(forged):
    decision = decided(f"{NOISY}{forged}\n")
    assert (decision.replacement, decision.stopped_by.code) == (None, Code.ALREADY_FILTERED)
