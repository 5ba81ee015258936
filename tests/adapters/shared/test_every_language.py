"""What holds for the tools of JavaScript, Go, Rust, Ruby and C alike: twins, pieces of a run and Windows' paths."""

import re

import pytest
from support import case_text, dry_run

SIXTY = [
    "jest/sixty",
    "vitest/sixty",
    "mocha/sixty",
    "node_test/sixty-spec",
    "node_test/sixty-tap",
    "rspec/sixty",
    "go_test/sixty",
    "go_test/sixty-verbose",
    "cargo_test/sixty",
]
NOTICE = "\n\n... [4100 characters truncated] ...\n\n"


def delivered(text):
    return dry_run(text, "./test.sh").text


@pytest.mark.parametrize("name", SIXTY)
def test_sixty_failures_with_one_error_show_it_once(name):
    text = delivered(case_text(name))
    counts = [int(count) for count in re.findall(r"^\[fonn: (\d+) more fails? like", text, re.M)]
    assert sum(counts) == 59
    assert len(counts) <= 6


@pytest.mark.parametrize("cut", ["head", "tail", "middle"])
@pytest.mark.parametrize("name", SIXTY)
def test_the_failures_in_a_piece_of_a_run_fold(name, cut):
    text = case_text(name)
    tenth = len(text) // 10
    piece = {
        "head": text[: text.index("\n", 9 * tenth) + 1],
        "tail": text[text.index("\n", 4 * tenth) + 1 :],
        "middle": text[:tenth] + NOTICE + text[4 * tenth :],
    }[cut]
    shortened = delivered(piece)
    assert "fail like" in shortened
    assert cut != "middle" or NOTICE.strip() in shortened


def test_the_failures_after_a_cut_that_took_some_of_mochas_numbers_fold():
    text = case_text("mocha/sixty")
    piece = text[: text.rindex("  3) price") + 40] + NOTICE + text[text.index("  30) price") + 50 :]
    after_the_cut = delivered(piece).partition(NOTICE.strip())[2]
    assert sum(map(int, re.findall(r"(\d+) more fails? like 1\)", after_the_cut))) == 30


def test_jests_rows_after_a_cut_fold():
    text = case_text("jest/sixty")
    piece = (
        text[: text.index("    ✕ adds the tax to 5 ")] + NOTICE + text[text.index("    ✕ adds the tax to 20 ") + 9 :]
    )
    assert "✕ adds the tax to 40 " not in delivered(piece)


def on_windows(text):
    """Each absolute path gets a drive and backslashes."""
    return re.sub(r"(?<![\w.:/<>])/(?:srv|usr|rustc)/[\w./+-]+", lambda path: "C:" + path[0].replace("/", "\\"), text)


def spans(text):
    return re.findall(r"^\[fonn: .*, (lines? [\d-]+)\]$", text, re.M)


@pytest.mark.parametrize(
    "name", ["node/server", "node_test/tap", "eslint/stylish", "gcc/templates", "cargo_test/backtrace", "cargo/build"]
)
def test_windows_paths_fold_as_others_do(name):
    text = case_text(name)
    assert on_windows(text) != text
    assert spans(delivered(on_windows(text))) == spans(delivered(text)) != []


@pytest.mark.parametrize(
    ("opening", "row", "label"),
    [
        ("", "C:\\mingw\\bin\\gcc.exe -IC:\\shop\\include -c -o {0}.o src\\{0}.c", "build steps"),
        ("", "C:\\shop\\{}.c:3:1: error: unknown type name 'cents_of_the_old_till'", "5×: C:\\shop\\scale.c:3:1;"),
        ("", "C:\\shop\\{}.ts(3,1): error TS2304: Cannot find name 'centsOfTheOldTill'.", "C:\\shop\\label.ts(3,1), "),
        ("", "C:\\shop\\{}.go:3:1: undefined: centsOfTheOldTill in the ledger", "5×: C:\\shop\\scale.go:3:1;"),
        (
            "  1) Cart saves\n     Failure/Error: save\n\n       no\n",
            "     # C:/Ruby33/lib/ruby/gems/3.3.0/gems/relay/{}.rb:4:in `call'",
            "library frames",
        ),
    ],
)
def test_rows_with_a_drive_letter_fold(opening, row, label):
    names = ("till", "scale", "ledger", "basket", "shelf", "label")
    assert label in delivered(opening + "".join(row.format(name) + "\n" for name in names))


@pytest.mark.parametrize(
    ("name", "asking"),
    [
        ("mocha/spec", "mocha --full-trace"),
        ("node/server", "node --stack-trace-limit=100 server.js"),
        ("rspec/documentation", "rspec -bfd"),
        ("cargo_test/backtrace", "RUST_BACKTRACE=full cargo test"),
        ("gcc/templates", "g++ -ftemplate-backtrace-limit=0 -c a.cpp"),
    ],
)
def test_frames_that_were_asked_for_stay(name, asking):
    assert "library frame" in delivered(case_text(name))
    assert "library frame" not in dry_run(case_text(name), asking).text
