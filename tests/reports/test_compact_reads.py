"""`reads = "compact"`, from the command line to the archive, `explain` and `audit`."""

from reports.making import claude_call, json_report, report, write_rows
from support import footer_id, run_fonn, write_config

SEARCH = "grep -rn heat src"
HITS = "".join(f"src/kitchen/part_{file}.py:{line}:heat = {line}\n" for file in range(20) for line in range(1, 30))
COMPACT = {"FONN_READS": "compact"}


def filtered(*options, **known):
    return report("filter", "--command", SEARCH, *options, stdin=HITS, **known)


def test_a_search_stays_exact_unless_the_setting_is_on():
    assert filtered() == filtered("--budget", len(HITS)) == HITS
    text = filtered(env=COMPACT)
    assert text.startswith("src/kitchen/part_0.py\n1:heat = 1\n2:heat = 2\n")
    assert "\n[fonn: hits grouped by file. Original: " in text
    assert run_fonn("show", footer_id(text)).stdout.decode() == HITS


def test_a_search_over_its_budget_names_every_file():
    text = filtered("--budget", 3_000, env=COMPACT)
    assert len(text) <= 3_000
    assert all(f"src/kitchen/part_{file}.py (29)" in text for file in range(20))
    assert "[fonn: cut to fit" in text


def test_explain_lines_a_compacted_read_up_with_its_original_after_the_setting_is_off_again():
    explained = json_report("explain", footer_id(filtered(env=COMPACT)))
    assert (explained["adapters"], explained["note"]) == (["compact"], "")
    assert len(explained["rows"]) == HITS.count("\n")
    assert explained["rows"][29:31] == [" ↵ src/kitchen/part_1.py ↵ 1:heat = 1", "2:heat = 2"]


def test_explain_replays_a_cut_read():
    explained = json_report("explain", footer_id(filtered("--budget", 3_000)))
    assert (explained["adapters"], explained["note"]) == (["search", "budget"], "")
    assert explained["rows"][0].startswith("[fonn: matches by file in lines 1-")


def test_audit_shows_what_the_setting_would_add(home):
    write_rows(home / ".claude/projects/shop/a.jsonl", claude_call(SEARCH, HITS))
    before = json_report("audit")
    would_add = before["compact_reads"]["saved_characters"]
    assert before["saved_characters"] == 0 < would_add
    assert f'reads = "compact" would save {would_add:,} characters more' in report("audit")
    write_config('reads = "compact"\n')
    after = json_report("audit")
    assert (after["saved_characters"], after["compact_reads"]["saved_characters"]) == (would_add, 0)
