import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import NOISY, ROOT, run_fonn, write_config

import fonn
from fonn import paths


def test_the_original_comes_back_from_the_library_and_the_command():
    text = NOISY + "a stray byte: \udcff\r\n"
    result = fonn.shorten(text, command="make", exit_code=2)
    assert len(result.text) < 400
    assert f"show {result.id}," in result.text
    assert fonn.show(result.id) == text
    assert run_fonn("show", result.id).stdout == text.encode(errors="surrogateescape")


@pytest.mark.parametrize(
    ("options", "arguments"),
    [
        ({"lines": "1-2"}, ["--lines", "1-2"]),
        ({"lines": (201, 202), "number": True}, ["--lines", "201-202", "-n"]),
        ({"grep": "END", "ignore_case": True, "context": 1}, ["--grep", "END", "-i", "-C", 1]),
        ({"grep": "of the run", "before": 2, "after": 1}, ["--grep", "of the run", "-B", 2, "-A", 1]),
    ],
)
def test_show_has_the_commands_options(options, arguments):
    output_id = fonn.shorten(NOISY).id
    part = fonn.show(output_id, **options)
    assert 0 < len(part) < 300
    assert part == run_fonn("show", output_id, *arguments).stdout.decode()


def test_show_says_what_is_wrong():
    output_id = fonn.shorten(NOISY).id
    for wanted, options, cause in [
        ("zzzzzzzz", {}, "zzzzzzzz"),
        (None, {}, "not an id"),
        (output_id, {"lines": "9-2"}, "not a range"),
        (output_id, {"grep": "("}, "not a regular expression"),
        (output_id, {"grep": "absent"}, "no line matches"),
    ]:
        with pytest.raises(fonn.ShowError, match=cause):
            fonn.show(wanted, **options)


def test_what_is_left_alone_is_the_input_and_has_no_id():
    assert fonn.shorten("short\n") == fonn.Result("short\n", None)
    assert fonn.shorten(NOISY, "cat build.log") == fonn.Result(NOISY, None)
    write_config('mode = "observe"\n')
    assert fonn.shorten(NOISY) == fonn.Result(NOISY, None)


def test_it_fails_open():
    assert fonn.shorten(NOISY, budget=3) == fonn.Result(NOISY, None)
    assert fonn.shorten(None) == fonn.Result(None, None)
    assert fonn.shorten(NOISY.encode()) == fonn.Result(NOISY.encode(), None)
    Path(paths.archive_file()).mkdir(parents=True)
    assert fonn.shorten(NOISY) == fonn.Result(NOISY, None)
    write_config("mode = [")
    assert fonn.shorten(NOISY) == fonn.Result(NOISY, None)


def test_a_budget_and_a_footer_of_ones_own():
    text = "".join(f"line {n * n} of {'abcdefg'[n % 7]}\n" for n in range(3_000))
    result = fonn.shorten(text, exit_code=1, budget=1_000, show_command="the recall tool with")
    assert len(result.text) <= 1_000
    assert f"the recall tool with {result.id}," in result.text


def test_many_threads_at_once():
    texts = [f"run {n}\n{NOISY}" for n in range(24)]
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(fonn.shorten, texts))
        assert list(pool.map(fonn.show, (result.id for result in results))) == texts


@pytest.mark.posix
def test_the_callers_timer_is_left_running():
    signal.setitimer(signal.ITIMER_REAL, 500)
    try:
        assert fonn.shorten(NOISY).id
        assert signal.getitimer(signal.ITIMER_REAL)[0] > 400
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def test_the_manuals_example_runs(tmp_path):
    page = (ROOT / "docs" / "library.md").read_text(encoding="utf-8")
    code, printed = re.search(r"```python\n(.*?)```.*?```text\n(.*?)```", page, re.S).groups()
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True, cwd=tmp_path)
    assert re.sub(r"Original: .* show \w{8}", "Original: fonn show k3f9qh2m", done.stdout) == printed
