"""The folds that know no tool. At `standard` they are lossless: the original is rebuilt from the text alone."""

import json
import random
import re

import pytest
from support import case_text, dry_run, guarded

from fonn.adapters.marks import Marks

NOTICE = (
    "Notice: the old sprite syntax goes away in the next version of this tool.\n"
    "Use the module form instead, as the guide to upgrading describes it.\n"
    "  imported by the theme\n"
)


def rebuilt(delivered):
    """What a reader can work out, without the archive."""
    lines, shown = [], []
    for line in delivered.splitlines()[:-1]:
        label = re.fullmatch(r"\[fonn: (.*), lines? [\d-]+(?:; between them: (.*))?\]", line)
        if not label:
            shown.append(len(lines))
            lines.append(line)
        elif found := re.fullmatch(r"(\d+) more (?:identical|blank) lines?", label[1]):
            lines += lines[-1:] * int(found[1])
        elif found := re.fullmatch(r"the (\d+) lines above (?:again|(\d+) more times)", label[1]):
            lines += lines[-int(found[1]) :] * int(found[2] or 1)
        elif found := re.fullmatch(r'(?:(\d+) times the )?same (\d+) lines as from "(.*)"', label[1]):
            quote = re.escape(found[3]).replace("…", ".*")
            (start,) = (index for index in shown if re.fullmatch(quote, lines[index].strip()))
            block, between = lines[start : start + int(found[2])], label[2].split(" | ") if label[2] else []
            assert int(found[1] or 1) == len(between) + 1
            lines += [*block, *(text for heading in between for text in (heading, *block))]
        else:
            count_on(lines, int(re.fullmatch(r"(\d+) more lines that count on by the same step", label[1])[1]))
    return "".join(line + "\n" for line in lines)


def count_on(lines, count):
    outlines = [re.sub(r"\d+", "", line) for line in lines[-6:]]
    period = next(period for period in (1, 2, 3) if outlines[-1] == outlines[-1 - period])
    for _ in range(count):
        before = iter(re.findall(r"\d+", lines[-2 * period]))
        lines.append(
            re.sub(r"\d+", lambda now, before=before: str(2 * int(now[0]) - int(next(before))), lines[-period])
        )


def some_output(chance):
    pieces = [
        lambda: NOTICE,
        lambda: NOTICE * chance.randint(2, 4),
        lambda: NOTICE.replace("theme", chance.choice(("layout", "menu"))),
        lambda: NOTICE.replace("this tool", "that tool"),
        lambda: "waiting for the lock to be free\n" * chance.randint(1, 9),
        lambda: "".join(f"put {n} size {3 * n + 1}\n" for n in range(chance.randint(1, 40))),
        lambda: "".join(f"fetching page {n}\nstored page {n}\n" for n in range(chance.randint(1, 30))),
        lambda: f"entry {chance.choice('abcdefgh')}\n",
        lambda: "".join(f"entry {letter}\n{NOTICE}" for letter in chance.sample("ijklmnop", 4)),
    ]
    return "".join(chance.choice(pieces)() for _ in range(chance.randint(2, 14)))


def test_the_original_can_be_rebuilt():
    used = set()
    for seed in range(400):
        text = some_output(random.Random(seed))
        decision = dry_run(text, "./build")
        if decision.proposed:
            assert rebuilt(decision.text) == text, seed
            used.update(decision.adapters)
    assert used == {"identical", "counting", "blocks"}


def test_a_line_that_breaks_the_count_stays():
    text = "".join(f"put {n:03} size {7 if n == 33 else n + 1}\n" for n in range(99))
    kept = [line for line in dry_run(text).text.splitlines() if not line.startswith("[fonn: ")]
    assert [int(line.split()[1]) for line in kept] == [0, 1, 32, 33, 34, 35, 98]


@pytest.mark.parametrize(
    "row",
    [
        "{n},shop,{n}",
        '{{"id": {n}}},',
        "| {n} | shop |",
        "{n}   shop   open",
        "{n}",
        "ERROR row {n} has no owner",
        "src/shop.py:{n}: unused name",
        "  {n}) test the till with {n} coins",
        "invoices/2026-{n}.pdf",
        "    total_{n} = price * {n}",
    ],
)
def test_rows_of_data_trouble_names_and_code_stay(row):
    text = "the rows:\n" + "".join(row.format(n=n) + "\n" for n in range(100, 160))
    assert dry_run(text + text).text.startswith(text)


def test_a_repeated_block_of_data_or_yaml_stays():
    for block in (
        "".join(f"{name},12,open\n" for name in "abcdefghijklmnopqrstuvwxyz"),
        "spec:\n" + "".join(f"  {name}_limit: unlimited\n" for name in "abcdefghijkl"),
    ):
        assert dry_run(f"first\n{block}second\n{block}").replacement is None


def test_the_guard_refuses_a_count_that_is_false():
    lines = [f"put {n}" for n in range(20)]
    for changed, is_accepted in (("put 9", True), ("put 90", False), ("get 9", False), ("put 09", False)):
        marks = Marks("counting")
        marks.counted(2, 19)
        assert bool(guarded([*lines[:9], changed, *lines[10:]], marks)[0]) is is_accepted


def test_the_guard_refuses_similar_lines_whose_shape_is_not_kept_on_both_sides():
    for lines, is_accepted in (
        (["a 1", "b 1", "a 2", "b 2", "a 3", "b 3"], True),
        (["a 1", "b 1", "a 2", "c 2", "a 3", "b 3"], False),
    ):
        marks = Marks("similar")
        marks.similar(2, 4, (0, 1, 4, 5))
        assert bool(guarded(lines, marks)[0]) is is_accepted


@pytest.mark.parametrize(
    "write",
    [
        lambda text, n: f"10:00:{n % 60:02} INFO {text} {n * n}",
        lambda text, n: json.dumps({"level": 30, "msg": text, "job": n * n}),
    ],
)
def test_similar_keeps_the_ends_of_each_interleaved_shape_and_every_rare_line(write):
    chance = random.Random(1)
    texts = [chance.choice(("fetched a batch", "stored a batch")) for _ in range(300)]
    texts[150] = "the lease was taken over"
    lines = [write(text, n) for n, text in enumerate(texts)]
    text = "".join(line + "\n" for line in lines)
    assert dry_run(text, "./worker").replacement is None
    kept = dry_run(text, "./worker", "similar").text.splitlines()
    assert len(kept) < 20
    for shape in set(texts):
        of_shape = [line for line in lines if shape in line]
        assert {of_shape[0], of_shape[-1]} <= set(kept)


def test_json_lines_that_are_no_log_stay_at_similar():
    text = "".join(json.dumps({"id": n * n, "price": 3}) + "\n" for n in range(300))
    assert dry_run(text, "./export", "similar").replacement is None


def test_a_block_whose_first_line_starts_like_another_gets_a_longer_name():
    folder = "loading /home/dev/shop/themes/dark/"
    text = f"{folder}base.scss\n{folder}till.scss\n{NOTICE}done\nagain\n{folder}till.scss\n{NOTICE}"
    delivered = dry_run(text).text
    assert f'lines as from "{folder}till.scss"' in delivered
    assert rebuilt(delivered) == text


def test_a_line_that_starts_several_records_names_none_of_them():
    def query(table):
        return f"SQL:\n    select id, created_at, updated_at, owner_id, name, remarks from {table}\n" + (
            f"    where {table}.owner_id = ? and {table}.is_archived = false order by {table}.created_at\n"
        )

    tables = ("orders", "invoices", "refunds", "orders")
    assert dry_run("".join(f"{query(table)}step {n} done\n" for n, table in enumerate(tables))).replacement is None


def test_a_fold_ends_where_a_record_does():
    text = f"{NOTICE}    from the dark one\nthen the light theme\n{NOTICE}    from the light one\n"
    assert "  imported by the theme\n    from the light one\n" in dry_run(text).text


def test_one_notice_under_many_headings_folds_with_a_count_and_keeps_each_heading():
    text = "".join(f"bundling the {'abcdefghijklmnopqrstuvwxyz'[n] * 3} entry\n{NOTICE}" for n in range(26))
    delivered = dry_run(text).text
    assert rebuilt(delivered) == text
    assert delivered.count("[fonn: ") <= 4
    assert max(map(len, delivered.splitlines())) <= 400


def test_a_block_is_not_named_by_a_line_that_a_failure_above_it_has_too():
    run, first = case_text("pytest/default"), NOTICE.partition("\n")[0]
    blocks = f"{NOTICE}first theme done\n{NOTICE}second theme done\n"
    assert f'as from "{first[:30]}' in dry_run(run + blocks).text
    before, heading, after = run.partition("Captured stdout call")
    rule, _, rest = after.partition("\n")
    assert f'as from "{first[:30]}' not in dry_run(f"{before}{heading}{rule}\n{first}\n{rest}{blocks}").text
