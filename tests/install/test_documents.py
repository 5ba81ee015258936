"""Adding and removing entries, whatever the format and however the file was saved."""

import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fonn import paths
from fonn.install import changes
from fonn.install.documents import Document, read_data
from fonn.install.plan import OWN_FILE_MARK, Entries, InstallError, OwnFile, Plan

FILES = {
    "empty.json": b"",
    "bare.json": b"{}",
    "one-line.json": b'{"a":1,"tools":{"on":["x"]}}',
    "tabs.json": b'{\n\t"a": 1.50,\n\t"b": "\\u00e9 \xc3\xa9 // no comment"\n}\n',
    "windows.json": b'\xef\xbb\xbf{\r\n    "tools": {\r\n        "on": []\r\n    }\r\n}\r\n',
    "comments.json": b'// mine\n{\n  "tools": { /* few */\n    "on": [\n      "x" // best\n    ]\n  } // end\n}\n',
    "only-comment.json": b"// nothing yet\n",
    "plain.toml": b'# mine\nmodel = "a" # best\n\n[other]\nb = 1\n',
    "list.toml": b'[tools]\non = [\n  "x", # best\n]\n\n# next\n[other]\nb = 1\n',
    "windows.toml": b"\xef\xbb\xbfa = 1\r\n",
    "plain.yaml": b"# mine\nmodel:\n  name: 'a' # best\n  key: null\nlist:\n- one\n",
    "list.yaml": b"tools:\n  on:\n    - x # best\n\n# next\nother: 1\n",
    "flow.yaml": b"tools:\n  on: [] # none\nother: 1\n",
    "only-comment.yaml": b"# nothing yet\n",
}
KEYS = ("tools", "on")


def plan(path, value="fonn 1"):
    return Plan(path.parent, [Entries(path, KEYS, [value], lambda item: str(item).startswith("fonn"))])


def remarks(data):
    return [word for word in (b"mine", b"best", b"few", b"next", b"none", b"nothing yet", b"1.50") if word in data]


@pytest.mark.parametrize("name", FILES)
def test_install_repeat_upgrade_and_undo(name, tmp_path):
    path = tmp_path / name
    path.write_bytes(FILES[name])
    theirs = read_data(path).get("tools", {}).get("on", [])
    changes.to_install(plan(path)).apply()
    assert changes.to_install(plan(path)).changes == []
    changes.to_install(plan(path, "fonn 2")).apply()
    assert read_data(path)["tools"]["on"] == [*theirs, "fonn 2"]
    assert remarks(path.read_bytes()) == remarks(FILES[name])
    changes.to_uninstall(plan(path)).apply()
    assert path.read_bytes() == FILES[name]


@pytest.mark.parametrize("name", FILES)
def test_undo_after_the_user_has_edited_the_file(name, tmp_path):
    path = tmp_path / name
    path.write_bytes(FILES[name])
    before = read_data(path)
    changes.to_install(plan(path)).apply()
    path.write_bytes(path.read_bytes() + (b"\n// later\n" if name.endswith("json") else b"\n# later\n"))
    changes.to_uninstall(plan(path)).apply()
    assert read_data(path) == before
    assert remarks(path.read_bytes()) == remarks(FILES[name])
    assert b"later" in path.read_bytes()


values = st.recursive(
    st.none() | st.integers() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text('ab/*"é'), inner, max_size=3),
    max_leaves=8,
)


@given(st.dictionaries(st.text("ab"), values, max_size=3), st.sampled_from([None, 0, 2, "\t"]), st.booleans())
def test_json_comes_back_byte_for_byte_without_a_receipt(data, indent, ascii_only):
    text = json.dumps(data, indent=indent, ensure_ascii=ascii_only)
    document = Document(Path("settings.json"), text)
    document.append(KEYS, "fonn 1")
    assert json.loads(document.text) == data | {"tools": {"on": ["fonn 1"]}}
    document.clear(plan(Path("settings.json")).edits[0])
    assert document.text == text


def test_a_users_hook_in_fonns_group_stays(tmp_path):
    path = tmp_path / "settings.json"
    path.write_text(json.dumps({"tools": {"on": [{"matcher": "Bash", "hooks": ["fonn 1", "mine"]}]}}))
    changes.to_uninstall(plan(path)).apply()
    assert read_data(path) == {"tools": {"on": [{"matcher": "Bash", "hooks": ["mine"]}]}}


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.json", b'{\n"a": 1,\n}', "a trailing comma"),
        ("a.json", b'{\n"a": ', "line 2"),
        ("a.json", b"[]", "does not hold a table"),
        ("a.json", b'{"tools": 3}', "no table at tools"),
        ("a.json", b'{"tools": {"on": "x"}}', "no list at tools.on"),
        ("a.json", "{}".encode("utf-16"), "UTF-16"),
        ("a.json", b"[" * 5_000, "not valid JSON"),
        ("a.toml", b"a = \n", "line 1"),
        ("a.yaml", b"a: [\n", "not valid YAML"),
    ],
)
def test_a_file_that_cannot_be_used_is_named_and_left_alone(name, data, cause, tmp_path):
    path = tmp_path / name
    path.write_bytes(data)
    with pytest.raises(InstallError, match=cause) as refusal:
        changes.to_install(plan(path))
    assert (str(path) in str(refusal.value), path.read_bytes()) == (True, data)


@pytest.mark.posix
def test_a_link_stays_a_link_and_the_mode_stays(tmp_path):
    real, link = tmp_path / "dotfile", tmp_path / "settings.json"
    real.write_text("{}\n")
    real.chmod(0o640)
    link.symlink_to(real)
    changes.to_install(plan(link)).apply()
    assert (link.is_symlink(), "fonn 1" in real.read_text(), real.stat().st_mode & 0o777) == (True, True, 0o640)
    shutil.rmtree(paths.data_dir())
    changes.to_uninstall(plan(link)).apply()
    assert read_data(link) == {}
    assert link.exists()


def test_a_file_that_changes_during_the_question_is_not_overwritten(tmp_path):
    path = tmp_path / "settings.json"
    work = changes.to_install(plan(path))
    path.write_text('{"new": 1}')
    with pytest.raises(InstallError, match="changed meanwhile"):
        work.apply()


def test_made_files_and_folders_go_again(tmp_path):
    both = Plan(
        tmp_path, [*plan(tmp_path / "a" / "s.json").edits, OwnFile(tmp_path / "a" / "b" / "p.js", OWN_FILE_MARK)]
    )
    changes.to_install(both).apply()
    changes.to_uninstall(both).apply()
    assert list(tmp_path.iterdir()) == []


def test_someone_elses_file_of_the_same_name_is_left_alone(tmp_path):
    path = tmp_path / "fonn.js"
    path.write_text("mine")
    own = Plan(tmp_path, [OwnFile(path, OWN_FILE_MARK)])
    with pytest.raises(InstallError, match="not written by fonn"):
        changes.to_install(own)
    assert changes.to_uninstall(own).changes == []
