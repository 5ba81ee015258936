"""The Python adapters' choices that no golden case shows."""

import pytest
from support import case_text, dry_run, is_told

from fonn.adapters.python.python_paths import foldable, is_library

SITE = "/srv/venv/lib/python3.12/site-packages"


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (f"{SITE}/requests/api.py", True),
        ("/usr/lib/python3/dist-packages/yaml/parser.py", True),
        ("/Library/Frameworks/Python.framework/Versions/3.12/lib/python3.12/json/decoder.py", True),
        ("C:\\Python312\\Lib\\json\\decoder.py", True),
        ("<frozen importlib._bootstrap>", True),
        (f"{SITE}/bakery/tests/test_orders.py", False),
        ("lib/python_tools/build.py", False),
        ("<string>", False),
    ],
)
def test_which_files_are_a_librarys(path, expected):
    assert is_library(path) is expected


def test_the_package_that_called_the_raising_one_stays():
    paths = ["app.py", *(f"{SITE}/{file}.py" for file in ("plots/a", "plots/b", "numbers/a", "numbers/b"))]
    assert foldable(paths) == [False, True, False, True, True]


def test_frames_behind_a_prefix_fold():
    text = "".join(f"INTERNALERROR> {line}\n" for line in case_text("python_traceback/log").splitlines())
    delivered = dry_run(text, "pytest").text
    assert "5 library frames" in delivered
    assert "INTERNALERROR> TypeError: dough cannot be copied" in delivered


def test_a_message_with_two_tracebacks_does_not_stand_for_either():
    first = "".join(case_text("python_traceback/log").splitlines(keepends=True)[2:16])
    second = first.replace("line 16", "line 61")
    marker = """1 more of the exception "KeyError: 'cake'" at bakery/prices.py:"""
    assert f"{marker}16" in dry_run(first + second + first).text
    assert f"{marker}61" in dry_run(first + second + second).text


def test_warnings_fold_when_their_banner_was_cut_off():
    text = case_text("pytest/version-3").partition(" warnings summary ")[2].partition("\n")[2]
    delivered = dry_run(text, "pytest | tail -n 22").text
    assert "repeated warnings" in delivered
    assert "DeprecationWarning: old_total() is going away" in delivered
    assert "also at /srv/bakery/tests/test_old.py:12" in delivered


@pytest.mark.parametrize(
    ("name", "end", "letters"),
    [("pytest/default", "KeyError", "tests/test_orders.py FFFF.F"), ("unittest/default", "RuntimeError", "EEE")],
)
def test_letters_of_failures_stay_when_the_totals_were_cut_off(name, end, letters):
    text = case_text(name).replace("\nE.E\n", f"\n{'.' * 60}EEE\n").partition(end)[0]
    assert letters in text
    assert letters in dry_run(text).text


def test_a_name_keeps_its_own_spaces_when_its_row_shrinks():
    text = case_text("pytest/head").replace("test_menu FAILED", "test_menu[a    b....] FAILED")
    assert "test_menu[a    b....] FAILED" in dry_run(text).text


def test_the_test_that_a_worker_never_finished_stays():
    rows = case_text("pytest/xdist").splitlines(keepends=True)[:40]
    finished = next(row for row in rows if "PASSED" in row and "test_counts[1]" in row)
    delivered = dry_run("".join(row for row in rows if row != finished)).text
    assert "PASSED rows" in delivered
    assert "test_counts[1]" in delivered


def test_a_failure_keeps_a_headline_that_differs_only_in_an_address():
    report = (
        "___ test_{0} ___\nt.py:1: in test\n    assert x is None\nE   assert <Dough object at 0x7f00aa0{0}> is None\n"
    )
    text = "=== FAILURES ===\n" + report.format(1) + report.format(2)
    assert "<Dough object at 0x7f00aa02>" in dry_run(text).text


@pytest.mark.parametrize(
    ("site", "root"), [("/srv/pantry-1.0/.venv/lib/python3.12/site-packages", ""), (SITE, "/srv/Pantry")]
)
def test_a_project_that_is_installed_as_a_package_keeps_its_frames(site, root):
    files = ("pantry/a", "pantry/b", "plots/a", "plots/b", "pantry/c")
    paths = ["tests/test_a.py", *(f"{site}/{file}.py" for file in files)]
    assert foldable(paths, root) == [False, False, False, True, True, False]


def test_the_rootdir_tells_which_package_is_the_project():
    text = case_text("pytest/one-cause").replace("\npantry/", "\n.tox/py/lib/python3.12/site-packages/pantry/")
    assert "pantry/stock.py:13: in _scale" in dry_run(text).text
    assert "pantry/stock.py:13: in _scale" not in dry_run(text.replace("rootdir: /srv/pantry", "rootdir: /app")).text


def test_an_argument_that_the_name_does_not_spell_out_stays():
    text = case_text("pytest/one-cause")
    assert "tin = 'corn'" not in dry_run(text).text
    assert "tin = 'sweetcorn'" in dry_run(text.replace("tin = 'corn'", "tin = 'sweetcorn'")).text


def test_a_local_keeps_its_failure_out_of_a_list_of_names():
    source = "in test_salt\n    assert stock.weigh(jar) == 500\n           ^^^^^^^^^^^^^^^^\n"
    text = case_text("pytest/one-cause-short")
    assert source in text
    assert "jar = 'cracked'" in dry_run(text.replace(source, f"{source}        jar = 'cracked'\n")).text


def test_spare_budget_does_not_trade_a_tests_place_for_its_row():
    text = dry_run(case_text("pytest/one-cause"), "pytest", exit_code=1, budget=2_600).text
    assert "cut to fit" in text
    places = [f"tests/test_scale.py:{line}" for line in (8, 13, 18, 23, 28, 33, 38, 42, 47)]
    assert [place for place in places if not is_told(place, text)] == []


def test_a_budget_names_a_unittest_by_what_reruns_it():
    text = dry_run(case_text("unittest/shared-names"), "python -m unittest", exit_code=1, budget=1_500).text
    assert "legacy.test_goods.WetGoods.test_weight" in text
    assert "test_weight (legacy.test_goods.WetGoods" not in text


def test_a_further_place_is_not_told_after_another_warning():
    def group(path, text):
        return f"tests/test_a.py::test_{text}\n  {path}: UserWarning: {text} is going away\n    call_the_old_one()\n\n"

    groups = [(f"{SITE}/a.py:1", "cups"), ("b.py:1", "pounds"), (f"{SITE}/a.py:2", "cups"), ("b.py:2", "pounds")]
    text = dry_run("=== warnings summary ===\n" + "".join(group(*one) for one in groups)).text
    assert "b.py:2: UserWarning: pounds is going away" in text


def warnings_summary(*origins):
    rows = "".join(f"{origin}\n" for origin in origins)
    return dry_run(f"=== warnings summary ===\n{rows}  /srv/bakery/oven.py:3: UserWarning: cups are going away\n").text


def test_a_test_that_warns_again_is_not_counted_as_another():
    tests = [f"tests/test_oven.py::test_bakes_a_loaf[{number}]" for number in range(4)]
    assert "3 more tests" in warnings_summary(*tests)
    assert "3 more times" in warnings_summary(*[tests[0]] * 4)


def test_a_place_with_a_count_of_warnings_belongs_to_its_group():
    others = [f"tests/test_oven_{number}.py: 12 warnings" for number in range(3)]
    assert "oven.py:3: 1 warning\n[fonn: 3 more places" in warnings_summary("oven.py:3: 1 warning", *others)


def test_only_pytests_own_separator_shrinks():
    drawn = "_ _ _ _ _ _    ____ _ _ _"
    assert drawn in dry_run(f"=== FAILURES ===\n___ test_draws ___\n>   draw()\n{drawn}\nE   Error\n").text
