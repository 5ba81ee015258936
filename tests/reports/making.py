"""What the tests of reports and the page share: archived outputs, and transcript rows in the agents' shapes."""

import json
import subprocess
import tempfile
import time

from support import NOISY, ROOT, run_fonn

from fonn import hosts
from fonn.engine import archiving
from fonn.engine.observation import Observation
from fonn.engine.pipeline import decide
from fonn.settings import Settings
from fonn.store.record import Record, new_id
from fonn.system import launcher

PYTEST = (ROOT / "fonn" / "samples" / "pytest.txt").read_text(encoding="utf-8")
PROSE = "".join(f"{'word ' * (number % 7)}{'z' * number}\n" for number in range(90))
"""Long, and with nothing to fold."""
GROUPED = (
    "one\ntwo\nthree\nfour\nfive\n",
    "[fonn: 2 groups]\none\n[fonn: 3 alike, lines 2-4]\ntwo\n"
    "[fonn: cut lines 3-4]\nfive\n[fonn: 9 more]\n[fonn: shortened]",
)
"""An original and its shorter text, in which only the third marker hides lines."""
CONTROLS = "\x1b]0;title\x07\x1b[2J\x9b2J\u202e\r"


def report(*arguments, **options):
    result = run_fonn(*arguments, **options)
    assert (result.returncode, result.stderr) == (0, b"")
    return result.stdout.decode()


def json_report(*arguments, **options):
    return json.loads(report(*arguments, "--json", **options))


def is_inert(text):
    return text.replace("\n", "").replace("\t", "").isprintable()


def files_under(folder):
    return {path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in folder.rglob("*")}


def hook(output, command, folder=None):
    """The reply of the real hook, to the payload that Claude Code sends after this command."""
    with tempfile.TemporaryDirectory() as session:
        payload = hosts.load("claude").sample(output, command, session) | {"cwd": str(folder or session)}
        data = json.dumps(payload).encode()
        return subprocess.run(launcher.hook_argv("claude"), input=data, capture_output=True, check=True).stdout.decode()


def archived(text=NOISY, mode="filter", show_command="fonn show", **known):
    """The decision about an output that went through the pipeline into the archive."""
    settings = Settings(mode=mode)
    decision = decide(
        Observation(text, **known), settings, lambda record: archiving.save(record, settings), show_command
    )
    assert decision.id
    return decision


def stored(original="x" * 5_000, proposed="y" * 1_000, days_ago=0, **known):
    """The id of a record with exactly these values."""
    record = Record(id=new_id(), original=original, proposed=proposed, created=time.time() - days_ago * 86_400, **known)
    archiving.save(record, Settings())
    return record.id


def claude_call(command, content, key="toolu_1", cwd="/home/user/shop", failed=False, **response):
    call = {"type": "tool_use", "id": key, "name": "Bash", "input": {"command": command}}
    result = {"type": "tool_result", "tool_use_id": key, "content": content, "is_error": failed}
    recorded = f"Error: {content}" if failed else {"stdout": content, "stderr": "", "interrupted": False, **response}
    return [
        {"type": "assistant", "cwd": cwd, "message": {"role": "assistant", "content": [call]}},
        {"type": "user", "cwd": cwd, "message": {"role": "user", "content": [result]}, "toolUseResult": recorded},
    ]


def codex_row(kind, **payload):
    return {"type": "event_msg" if kind == "item_completed" else "response_item", "payload": {"type": kind, **payload}}


def codex_execution(key, command, output):
    item = {"type": "CommandExecution", "id": key, "command": ["/bin/bash", "-lc", command], "exit_code": 0}
    return codex_row("item_completed", item=item | {"aggregated_output": output})


def as_lines(rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def write_rows(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(as_lines(rows), encoding="utf-8")
    return path
