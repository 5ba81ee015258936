"""Start-up is a hook's speed, so each path's imports are pinned."""

import json
import subprocess
import sys

from support import NOISY, case_text, write_config

import fonn
from fonn import hosts
from fonn.system import launcher

HEAVY = {"click", "sqlite_utils", "regex", "tomllib", "dataclasses", "subprocess", "hashlib", "shutil", "typing"}


def imported_by(argv, stdin=b""):
    trace = subprocess.run([argv[0], "-X", "importtime", *argv[1:]], input=stdin, capture_output=True).stderr.decode()
    return {line.rpartition("|")[2].strip() for line in trace.splitlines()}


def imported_by_hook(output, home, **changes):
    payload = json.dumps(hosts.load("claude").sample(output, "make", str(home)) | changes).encode()
    # The first call creates the archive and caches the config.
    return [imported_by(launcher.hook_argv("claude"), payload) for _ in range(2)][1]


def test_a_short_output_imports_nothing_but_the_shortcut(home):
    bare = imported_by([sys.executable, "-I", "-S", "-c", ""])
    assert imported_by_hook("x" * 1_999, home) - bare == {"fonn", "fonn.limits", "fonn.shortcut"}


def test_before_a_command_neither_the_pipeline_nor_a_parser_is_imported(home):
    write_config('level = "similar"\n')
    imported = imported_by_hook("", home, hook_event_name="PreToolUse", tool_use_id="")
    assert "fonn.settings" in imported
    assert imported & {*HEAVY, "sqlite3", "fonn.store.compression", "fonn.engine.pipeline"} == set()


def test_shortening_imports_no_heavy_library_and_no_idle_adapter(home):
    write_config('level = "standard"\n')
    imported = imported_by_hook(NOISY, home)
    assert "fonn.store.writing" in imported
    assert imported & {*HEAVY, "fonn.adapters.python.pytest", "fonn.engine.fit.cutter"} == set()


def test_show_looks_up_its_row_without_the_query_library():
    imported = imported_by([sys.executable, "-m", "fonn", "show", fonn.shorten(NOISY).id])
    assert "fonn.store.archive" in imported
    assert "sqlite_utils" not in imported


def test_a_built_in_table_needs_no_parser_and_only_its_own_sections(home):
    imported = imported_by_hook(case_text("yamllint/standard"), home)
    assert "fonn.adapters.tables.diagnostics" in imported
    assert imported & {*HEAVY, *(f"fonn.adapters.tables.{name}" for name in ("schema", "rows", "failures"))} == set()


def test_a_users_table_costs_nothing_until_its_cue_is_seen(home):
    write_config("[[formats]]\nname = 'tool'\ncues = 'tool: '\nsign = 'tool: done'\n")
    assert imported_by_hook(NOISY, home) & {*HEAVY, "fonn.adapters.tables.table"} == set()
