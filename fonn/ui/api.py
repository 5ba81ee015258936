"""What the page asks for, as plain data. The playground is a dry run, and a look at an original is not a fetch."""

from __future__ import annotations

import json
import tomllib
from collections.abc import Mapping, Sequence
from http import HTTPStatus
from importlib import resources
from itertools import islice

from fonn import __version__, limits, settings
from fonn.engine import archiving, pipeline
from fonn.engine.observation import Observation
from fonn.reports import explanation, period
from fonn.reports.search import Hit, search
from fonn.reports.stats import Stats
from fonn.settings.loading import load_settings
from fonn.store.record import to_text

PAGE = 25
_SAMPLES = resources.files("fonn") / "samples"


class Refusal(Exception):
    """The request cannot be served. The message is for the user."""

    def __init__(self, status: HTTPStatus, message: str) -> None:
        super().__init__(message)
        self.status = status


def get(route: Sequence[str], query: Mapping[str, str]) -> object:
    match route:
        case ["start"]:
            return _start()
        case ["samples", name] if name in _samples():
            return {"text": to_text((_SAMPLES / f"{name}.txt").read_bytes())}
        case ["stats"]:
            return Stats(archiving.opened().entries()).as_json()
        case ["outputs"]:
            return _outputs(query.get("search", ""), _number(query, "offset", 0, 10**9) or 0)
        case ["outputs", output_id]:
            return explanation.of_record(archiving.find(archiving.opened(), output_id), load_settings()).as_json()
    raise Refusal(HTTPStatus.NOT_FOUND, "There is no such page.")


def tried(body: bytes) -> object:
    """The playground's output, explained."""
    try:
        form = json.loads(body)
    except (ValueError, RecursionError):
        form = None
    if not isinstance(form, dict):
        raise Refusal(HTTPStatus.BAD_REQUEST, "The request is not a JSON object.")
    text, budget = _text(form, "text"), _number(form, "budget", limits.MIN_BUDGET, limits.MAX_INPUT)
    observation = Observation(
        text,
        command=_text(form, "command"),
        exit_code=_number(form, "exit_code", -(2**31), 2**32),
        native_size=min(len(text), budget or len(text)),
        budget=budget,
    )
    in_force = load_settings(mode=_choice(form, "mode", settings.MODES), level=_choice(form, "level", settings.LEVELS))
    return explanation.of_decision(pipeline.decide(observation, in_force)).as_json()


def _samples() -> dict[str, dict[str, object]]:
    return tomllib.loads((_SAMPLES / "index.toml").read_text(encoding="utf-8"))


def _start() -> object:
    try:
        level = load_settings().level
    except settings.SettingsError:
        # The page must load to show the error, which its first run reports.
        level = settings.Settings.level
    samples = [{"name": name, **about} for name, about in _samples().items()]
    return {"version": __version__, "level": level, "max_input": limits.MAX_INPUT, "samples": samples}


def _outputs(text: str, offset: int) -> object:
    archive = archiving.opened()
    hits = search(archive, text) if text.strip() else map(Hit, archive.entries())
    page = list(islice(hits, offset, offset + PAGE + 1))
    advice = None if archive.count() else period.EMPTY_ARCHIVE
    return {"outputs": [hit.as_json() for hit in page[:PAGE]], "more": len(page) > PAGE, "advice": advice}


def _text(form: Mapping[str, object], name: str) -> str:
    value = form.get(name, "")
    if not isinstance(value, str):
        raise Refusal(HTTPStatus.BAD_REQUEST, f"The {name} must be a string.")
    return value


def _choice(form: Mapping[str, object], name: str, choices: Sequence[str]) -> str | None:
    if (value := _text(form, name)) and value not in choices:
        raise Refusal(HTTPStatus.BAD_REQUEST, f"The {name} must be one of {', '.join(choices)}.")
    return value or None


def _number(form: Mapping[str, object], name: str, least: int, most: int) -> int | None:
    if (value := form.get(name)) is None or not (text := str(value).strip()):
        return None
    try:
        if least <= (number := int(text.replace(",", ""))) <= most:
            return number
    except ValueError:
        pass
    message = f"The {name.replace('_', ' ')} must be a whole number from {least:,} to {most:,}."
    raise Refusal(HTTPStatus.BAD_REQUEST, message)
