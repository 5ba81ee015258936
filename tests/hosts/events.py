"""Recorded events of Hermes, Gemini CLI, OpenCode, Copilot CLI and pi, with other output put in them."""

import json
from pathlib import Path

from support import footer_id, run_fonn

from fonn import hosts
from fonn.nested import at
from fonn.system import WINDOWS

NAMES = ("hermes", "gemini", "opencode", "copilot", "pi")
PAYLOADS = Path(__file__).parent / "payloads"
WAITING = "waiting for the database to come up\n"
FAILURE = "error: the total is 41, not 42"
LARGE = f"start of the run\n{WAITING * 3000}{FAILURE}\n{WAITING * 3000}end of the run\n"
HERMES_HOME = "AppData/Local/hermes" if WINDOWS else ".hermes"
SAVED_AS = {
    "hermes": f"{HERMES_HOME}/cache/terminal-output/out-1798179680-42-beef.log",
    "opencode": ".local/share/opencode/tool-output/tool_2abd5c5cc001qiTgg9kngpiaPw",
    "copilot": "tmp/1798179682088-copilot-tool-output-19-03094fbc-2c9c-480b-977b-936b8f97e727.txt",
    "pi": "tmp/pi-bash-2395515adf1b993f.log",
}


def label(number):
    """A number in letters, for rows that must not fold. Rows that differ only in their numbers would."""
    return str(number).translate(str.maketrans("0123456789", "ghijklmnop"))


def recorded(host, name):
    return json.loads((PAYLOADS / host / f"{name}.json").read_text(encoding="utf-8"))


def event(host, output, command="./job", failed=False):
    """A call that printed `output` and ended with status 0, or 1 if it `failed`."""
    payload = recorded(host, "failed" if failed else "passed")
    if host == "hermes":
        payload["args"]["command"] = command
        change_result(payload, output=output.strip())
    elif host == "gemini":
        payload["tool_input"]["command"] = command
        closing = payload["tool_response"]["llmContent"].partition("stderr line")[2]
        payload["tool_response"]["llmContent"] = f"<untrusted_context>\nOutput: {output.strip()}{closing}"
        chats = Path.home() / ".gemini/tmp/project/chats"
        chats.mkdir(parents=True, exist_ok=True)
        payload |= {"transcript_path": str(chats / "session.jsonl"), "cwd": str(Path.home() / "project")}
    elif host == "opencode":
        payload["input"]["args"]["command"] = command
        payload["output"]["output"] = output
    elif host == "copilot":
        payload["toolArgs"]["command"] = command
        status = payload["toolResult"]["textResultForLlm"].rpartition("\n")[2]
        payload["toolResult"]["textResultForLlm"] = output + status
    else:
        payload["input"]["command"] = command
        payload["content"][0]["text"] = output + "\n\nCommand exited with code 1" * failed
        payload["structuredContent"]["output"] = output
    return payload


def cut_event(host, output, path, command="./job"):
    """A failed call whose output the agent has cut, naming `path` as the file that holds all of it."""
    shown = {
        "hermes": f"{output[:20_000]}\n\n... [OUTPUT TRUNCATED - 9 chars omitted out of 1,000 total] ...\n\n"
        + output[-30_000:],
        "opencode": f"...output truncated...\n\nFull output saved to: {path}\n\n{output[-50_000:]}",
        "copilot": f"Output too large to read at once (195.3 KB). Saved to: {path}\nConsider using tools like grep.\n\n"
        f"Preview (first 500 chars):\n{output[:500]}\n",
        "pi": f"{output[-50_000:].rstrip()}\n\n[Showing lines 9-99 of 99 (50.0KB limit). Full output: {path}]",
    }[host]
    payload = event(host, shown, command, failed=True)
    if host == "hermes":
        change_result(payload, full_output_path=str(path), truncation_note="Output exceeded the capture window")
    elif host == "opencode":
        payload["output"]["metadata"] |= {"truncated": True, "outputPath": str(path)}
    elif host == "pi":
        # As in 0.73, whose failures name the file in their text alone.
        del payload["structuredContent"]
        payload["details"] = {}
    return payload


def change_result(hermes_payload, **fields):
    hermes_payload["result"] = json.dumps(json.loads(hermes_payload["result"]) | fields)


def write(relative, text):
    path = Path.home() / relative
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def reply_to(host, payload, **variables):
    """What the real `fonn hook` answers, or None. It must be silent otherwise, and succeed."""
    data = payload if isinstance(payload, bytes) else json.dumps(payload)
    temporary = "TEMP" if WINDOWS else "TMPDIR"
    result = run_fonn("hook", host, stdin=data, env={temporary: str(Path.home() / "tmp")} | variables)
    assert (result.returncode, result.stderr) == (0, b"")
    return json.loads(result.stdout) if result.stdout else None


def model_reads(host, payload, **variables):
    """The replacement, or None if the agent is left to show what it would have."""
    reply = reply_to(host, payload, **variables)
    return reply and hosts.load(host).delivered(reply)


def original_of(text):
    return run_fonn("show", footer_id(text)).stdout


def with_each_value_replaced(payload, replacement, keys=()):
    """Copies of a payload, each with one value at any depth replaced."""
    inner = at(payload, *keys)
    for key in inner if isinstance(inner, dict) else ():
        copy = json.loads(json.dumps(payload))
        at(copy, *keys)[key] = replacement
        yield copy
        yield from with_each_value_replaced(payload, replacement, (*keys, key))
