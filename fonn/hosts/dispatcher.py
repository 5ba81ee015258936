"""One dispatcher for every event of every agent. Whatever goes wrong, the agent gets what it would have got."""

from __future__ import annotations

import json
import re
import sys

from fonn import errorlog, hosts, limits, paths, settings, shortcut
from fonn.engine.observation import Observation
from fonn.hosts.base import Host
from fonn.nested import Json
from fonn.settings.loading import load_settings_for_hook
from fonn.store.record import to_text
from fonn.system import WINDOWS, launcher

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fonn.shell.sources import FileName

_SPOOL_SECONDS = 0.5


def serve(name: str, data: bytes) -> None:
    try:
        reply = respond(name, data)
    except Exception as error:
        errorlog.record(name, error)
        return
    if reply is not None:
        sys.stdout.buffer.write(_as_json(reply) + b"\n")
        sys.stdout.buffer.flush()


def _as_json(reply: Json) -> bytes:
    data = _encoded(json.dumps(reply, ensure_ascii=False))
    # PowerShell may recode a hook's output by the console's code page, which leaves only ASCII as it is.
    return json.dumps(json.loads(data)).encode() if WINDOWS else data


def _encoded(text: str) -> bytes:
    """A stray byte or lone surrogate would make a strict parser refuse the reply, so it becomes U+FFFD."""
    try:
        return text.encode()
    except UnicodeEncodeError:
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").encode()


def respond(name: str, data: bytes) -> Json | None:
    host = hosts.load(name)
    if len(data) > limits.MAX_PAYLOAD:
        errorlog.record(name, f"stepped aside: a payload {limits.OVER_THE_LIMIT} {limits.MAX_PAYLOAD:,} bytes")
        return None
    payload = json.loads(to_text(data).removeprefix("\ufeff"), strict=False)
    if not isinstance(payload, dict):
        raise ValueError("the payload is not a JSON object")
    return handle(host, payload, _settings())


def _settings() -> settings.Settings:
    try:
        return load_settings_for_hook()
    except settings.SettingsError as error:
        errorlog.record(errorlog.SETTINGS, str(error))
        return settings.Settings(mode="off")


def handle(host: Host, payload: Json, in_force: settings.Settings) -> Json | None:
    if in_force.mode != "off" and paths.has_spooled():
        from fonn.engine.archiving import empty_spool

        empty_spool(in_force, _SPOOL_SECONDS)
    if in_force.mode != "off":
        _note_logs(host, payload)
    observation: Observation | None = host.observe(payload, in_force)
    if observation is None:
        return host.answer(payload, in_force)
    if observation.stand_back and in_force.mode != "off":
        from fonn.hosts.shared import stood_back

        stood_back.note(observation.agent, observation.stand_back)
    from fonn.engine.filtering import filtered

    observation.run_behind = lambda file: _run_behind(file, observation)
    decision = filtered(observation, in_force, launcher.show_command())
    return host.answer(payload, in_force) if decision.replacement is None else host.reply(payload, decision)


def _note_logs(host: Host, payload: Json) -> None:
    call = host.shell_call(payload)
    if call and (call.background_file or re.search(shortcut.MAY_WRITE_A_FILE, call.command, re.IGNORECASE)):
        from fonn.hosts.logs.following import note_files_of

        note_files_of(call)


def _run_behind(file: FileName, observation: Observation) -> str | None:
    from fonn.hosts.logs.following import run_behind

    return run_behind(file, observation.session, observation.folder)
