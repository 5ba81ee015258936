import click

from fonn.reports.layout import table


def test_a_table_aligns_wide_characters_and_keeps_text_as_text():
    rows = [["日本語", 1_200, "[b]x[/b]"], ["\x1b[2J\n", -5, "1e3"], ["007", "0.50", "a\tb"]]
    assert [click.unstyle(line) for line in table(["name", "size", "note"], rows, left=(0, 2))] == [
        "",
        "name        size  note",
        "日本語     1,200  [b]x[/b]",
        "\\x1b[2J\\n     -5  1e3",
        "007         0.50  a b",
    ]


def test_a_table_without_rows_is_left_out():
    assert table(["name"], []) == []
