"""The routes that the page asks, each giving plain data."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from http import HTTPStatus

from fonn.ui import history, playground
from fonn.ui.forms import Form, Refusal

POSTS: dict[str, Callable[[Form], object]] = {"try": playground.tried, "forget": history.forget}


def get(route: Sequence[str], query: Form) -> object:
    match route:
        case ["start"]:
            return playground.start()
        case ["samples", name] if name in playground.samples():
            return playground.sample(name)
        case ["state"]:
            return history.state(query)
        case ["stats"]:
            return history.stats()
        case ["outputs"]:
            return history.outputs(query)
        case ["outputs", output_id]:
            return history.output(output_id)
        case ["matches"]:
            return history.matches(query)
    raise Refusal(HTTPStatus.NOT_FOUND, "There is no such page.")
