import time

from reports.making import CONTROLS, is_inert, json_report, report, stored
from support import NOISY, footer_id, run_fonn

from fonn.engine import archiving


def figures(rows, key, *names):
    return [(row[key], *(row[name] for name in names)) for row in rows]


def test_a_real_saving_is_what_was_not_read():
    delivered = report("filter", stdin=NOISY)
    assert json_report("stats")["filtered"]["saved_characters"] == len(NOISY) - len(delivered)
    fetched = report("show", footer_id(delivered), "--lines", "1-20")
    assert json_report("stats")["filtered"]["saved_characters"] == len(NOISY) - len(delivered) - len(fetched)


def test_savings_count_against_what_the_agent_would_have_shown():
    stored("x" * 90_000, "y" * 5_000, native_size=2_000)
    filtered = json_report("stats")["filtered"]
    assert (filtered["saved_characters"], filtered["estimated_tokens_saved"]) == (-3_000, -750)
    assert "In 1 output fonn delivered more" in report("stats")


def test_observe_mode_is_reported_apart():
    archiving.opened().count_fetch(stored(mode="observe"), 5_000)
    assert "Nothing has been saved yet" in report("stats")
    stored(proposed="y" * 2_000)
    stats = json_report("stats")
    assert (stats["filtered"]["saved_characters"], stats["observed"]["saved_characters"]) == (3_000, 4_000)
    text = report("stats")
    assert "Saved 3,000 characters (60.0%) on 1 output, an estimated 750 tokens" in text
    assert "Observe mode would have saved 4,000 characters" in text


def test_each_grouping_and_the_fetch_rate(tmp_path):
    (tmp_path / "shop/.git").mkdir(parents=True)
    fetched = stored(agent="claude", folder=f"{tmp_path}/shop/web", adapters=["jest", "cleanup"])
    stored(agent="claude", folder=f"{tmp_path}/shop", adapters=["jest"])
    stored(agent="codex", folder="/gone", adapters=["pytest", "budget"], days_ago=3)
    for _ in range(3):
        archiving.opened().count_fetch(fetched, 100)
    stats = json_report("stats")["filtered"]
    days = [time.strftime("%Y-%m-%d", time.localtime(entry.created)) for entry in archiving.opened().entries()]
    assert figures(stats["by_day"], "day", "saved_characters") == [(days[0], 7_700), (days[2], 4_000)]
    assert figures(stats["by_project"], "project", "outputs") == [(f"{tmp_path}/shop", 2), ("/gone", 1)]
    assert figures(stats["by_agent"], "agent", "outputs") == [("claude", 2), ("codex", 1)]
    assert figures(stats["by_format"], "format", "fetches", "fetch_rate") == [("jest", 3, 0.5), ("pytest+budget", 0, 0)]
    assert "1 (50%)" in report("stats", "--by", "format")
    assert json_report("stats", "--days", 2)["filtered"]["outputs"] == 2


def test_a_long_table_says_how_to_see_the_rest():
    for number in range(12):
        stored(folder=f"/project-{number}")
    assert "and 2 more: fonn stats --by project" in report("stats")
    assert report("stats", "--by", "project").count("/project-") == 12


def test_without_data_it_says_what_to_do():
    assert "fonn install" in report("stats")
    stats = json_report("stats")
    assert stats["filtered"]["outputs"] == 0 and "fonn install" in stats["advice"]
    stored(days_ago=5)
    assert "Leave out --days" in report("stats", "--days", 1)


def test_recorded_text_cannot_control_the_terminal():
    stored(agent=CONTROLS, folder=f"/{CONTROLS}", adapters=[CONTROLS])
    assert is_inert(report("stats")) and is_inert(report("stats", "--json"))


def test_a_terminal_that_has_only_ascii_gets_a_report():
    stored(folder="/größe")
    assert rb"/gr\xf6\xdfe" in run_fonn("stats", env={"PYTHONIOENCODING": "ascii"}).stdout
