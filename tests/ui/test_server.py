import os
import re

import pytest
from reports.making import PROSE, PYTEST, archived, files_under, json_report, stored
from support import NOISY, ROOT, run_fonn, write_config
from ui.serving import serving

from fonn import limits
from fonn.adapters.marks import Kind
from fonn.engine import archiving
from fonn.system import WINDOWS
from fonn.ui import history
from fonn.ui.server import Server


@pytest.fixture
def page():
    with serving() as served:
        yield served


def test_it_binds_to_loopback_with_a_new_token_each_time():
    with Server(0) as first, Server(0) as second:
        assert first.socket.getsockname()[0] == "127.0.0.1"
        assert first.token != second.token and len(first.token) >= 32


def test_every_route_needs_the_token_and_the_pages_own_host_and_origin(page):
    output_id = archived(NOISY + "hunter2\n").id
    routes = ["assets/app.js", "api/start", "api/stats", "api/outputs?search=hunter", f"api/outputs/{output_id}"]
    routes += ["api/state", "api/matches?search=hunter"]
    requests = [("/?token={}", None), ("/{}/api/try", "{}"), *((f"/{{}}/{route}", None) for route in routes)]
    requests.append(("/{}/api/forget", '{"ids": []}'))
    strangers = [
        {"Host": f"example.test:{page.port}"},
        {"Host": f"127.0.0.1.example.test:{page.port}"},
        {"Origin": "http://example.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ]
    for path, body in requests:
        own = f"localhost:{page.port}"
        assert page.request(path.format(page.token), body, Host=own, Origin=f"http://{own}")[0] == 200
        refused = [page.request(path.format(token), body) for token in ("", page.token[:-1], "0" * 40, "%C3%A9")]
        refused += [page.request(path.format(page.token), body, **headers) for headers in strangers]
        for status, text, _ in refused:
            assert status == 403 and page.token not in text and "hunter2" not in text


def test_only_the_pages_own_files_are_served(page):
    for path in ("assets/../server.py", "assets/..%2Fserver.py", "assets/", "api/samples/..%2Fsamples%2Fgo", "api/x"):
        assert page.request(f"/{page.token}/{path}")[0] == 404


def test_the_page_may_load_nothing_from_elsewhere_and_is_not_cached(page):
    _, text, headers = page.request(f"/?token={page.token}")
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    assert headers["Cache-Control"] == "no-store" and "Access-Control-Allow-Origin" not in headers
    for address in re.findall(r'(?:src|href)="([^#"]+)"', text):
        assert page.request(address)[0] == 200


def test_the_playground_runs_the_pipeline_and_stores_nothing(page, home):
    tried = page.api("try", {"text": PYTEST, "command": "pytest -v", "exit_code": "1", "level": "strict"})
    explained = json_report("explain", "--command", "pytest -v", "--exit-code", 1, "--level", "strict", stdin=PYTEST)
    assert tried["markers"] == explained["markers"] != []
    assert page.api("outputs") == {"outputs": [], "more": False, "advice": json_report("stats")["advice"]}
    assert files_under(home) == {}


def test_each_sample_shows_what_it_is_there_for(page):
    outcomes = {}
    for sample in page.api("start")["samples"]:
        tried = page.api("try", sample | page.api(f"samples/{sample['name']}"))
        refusals = [check["reason"] for check in tried["checks"] if check["passed"] is False]
        outcomes[sample["name"]] = tried["adapters"][0] if tried["proposed"] else refusals[0]
    assert outcomes == {
        "pytest": "pytest",
        "groups": "pytest",
        "piped": "Runs are not watched on Windows." if WINDOWS else "note",
        "jest": "jest",
        "go": "go_test",
        "log": "similar",
        "grep": "the command is a read",
        "search": "compact",
    }
    assert {path.stem for path in (ROOT / "fonn/samples").glob("*.txt")} == set(outcomes) - {"piped"}


def test_every_kind_of_fold_has_a_colour():
    style = (ROOT / "fonn/ui/assets/explanation.css").read_text(encoding="utf-8")
    assert [kind for kind in Kind if not re.search(rf"\.{kind}\b.*--hue:", style)] == []


def test_bad_input_gets_a_message(page):
    path = f"/{page.token}/api/try"
    for body, message in [
        ("[" * 100_000, "not a JSON object"),
        ('{"text": 1}', "text must be a string"),
        ('{"level": "loose"}', "strict, standard, similar"),
        ('{"exit_code": "one"}', "exit code must be a whole number"),
        ('{"budget": 5}', "from 200"),
    ]:
        status, text, _ = page.request(path, body)
        assert status == 400 and message in text
    assert page.request(path, "", **{"Content-Length": str(limits.MAX_PAYLOAD + 1)})[0] == 413
    assert page.request(path, "", **{"Content-Length": "-1"})[0] == 411
    write_config('\nlevel = "loose"')
    assert page.api("start")["samples"] and "line 2" in page.request(path, "{}")[1]


def test_history_has_pages_and_a_look_is_no_fetch(page):
    ids = [stored(days_ago=number / 100) for number in range(1, history.PAGE + 2)]
    first = page.api("outputs")
    second = page.api(f"outputs?older=yes&past={first['outputs'][-1]['created']}")
    assert [[output["id"] for output in reply["outputs"]] for reply in (first, second)] == [ids[:-1], ids]
    assert (first["more"], second["more"]) == (True, False)
    decision = archived()
    assert page.api(f"outputs/{decision.id}")["proposed"] == decision.proposed
    assert page.api("stats")["filtered"]["fetches"] == 0
    archiving.opened().forget([decision.id])
    status, text, _ = page.request(f"/{page.token}/api/outputs/{decision.id}")
    assert status == 404 and "forget" in text


def test_paging_by_time_neither_repeats_nor_skips_while_the_archive_changes(page):
    ids = [stored(days_ago=number / 100) for number in range(1, 2 * history.PAGE + 3)]
    last = page.api("outputs")["outputs"][-1]
    newest = stored()
    archiving.opened().forget([ids[0], ids[1], last["id"]])
    listed = page.api(f"outputs?older=yes&past={last['created']}")
    kept = [output_id for output_id in ids[2:-2] if output_id != last["id"]]
    assert [output["id"] for output in listed["outputs"]] == [newest, *kept] and listed["more"]
    assert page.request(f"/{page.token}/api/outputs?past=nan")[0] == 400


def test_removal_takes_exactly_the_given_ids_and_only_from_the_page(page, home):
    secret, other = archived(NOISY + "hunter2\n", command="deploy hunter2").id, archived().id
    [found] = page.api("matches?search=+HUNTER2+")["outputs"]
    assert (found["id"], found["command"]) == (secret, "deploy hunter2")
    assert page.api("matches?search=+") == {"outputs": []}
    path, body, before = f"/{page.token}/api/forget", f'{{"ids": ["{secret}"]}}', page.api("state")
    assert page.request(path, body, Origin="http://example.test")[0] == 403
    assert page.request(f"/{'0' * 40}/api/forget", body)[0] == 403
    assert page.request(f"{path}?ids={secret}")[0] == 404
    assert [page.request(path, bad)[0] for bad in ("{}", f'{{"ids": "{secret}"}}', '{"ids": [1]}')] == [400] * 3
    assert page.api(f"state?id={secret}") == before
    assert page.api("forget", {"ids": [secret, secret, "unknown"]}) == {"removed": 1, "warnings": []}
    after = page.api(f"state?id={secret}")
    assert after["stamp"] != before["stamp"] and "removed" in after["gone"]
    assert [output["id"] for output in page.api("outputs")["outputs"]] == [other]
    assert not any(data and b"hunter2" in data for _, data in files_under(home).values())


def test_the_playground_applies_the_trusted_rules_of_its_folder(tmp_path, monkeypatch):
    (tmp_path / "shop").mkdir()
    (tmp_path / "shop/.fonn.toml").write_text('[[rules]]\ncommand = "report"\nfold = "zzz"')
    monkeypatch.chdir(tmp_path / "shop")
    form = {"text": PROSE, "command": "./report"}
    with serving() as page:
        assert "is not trusted" in page.api("try", form)["rule_notes"][0]
        assert run_fonn("trust", "--yes").returncode == 0
        assert page.api("try", form)["adapters"] == ["rules"]
        assert page.api("try", form | {"folder": str(tmp_path)})["adapters"] == []


def test_a_port_in_use_is_named(page):
    result = run_fonn("ui", "--port", page.port, "--no-open")
    assert result.returncode == 1 and f"port {page.port} cannot be used".encode() in result.stderr


@pytest.mark.posix
def test_the_browser_is_opened_at_the_address(tmp_path, monkeypatch):
    browser, opened = tmp_path / "browser", tmp_path / "opened"
    browser.write_text(f'#!/bin/sh\nprintf %s "$1" > "{opened}"\n')
    browser.chmod(0o755)
    os.mkfifo(opened)
    monkeypatch.setenv("BROWSER", str(browser))
    with serving("--port", "0") as page:
        assert opened.read_text() == page.address
