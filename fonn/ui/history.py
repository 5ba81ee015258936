"""The archive, for the page. A look at an original is not a fetch."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from fonn.engine import archiving, forgetting, left_alone
from fonn.reports import explanation, period
from fonn.reports.search import Hit, search
from fonn.reports.stats import Stats, saved_by
from fonn.reports.stats_left_alone import left_alone_since
from fonn.settings.loading import load_settings
from fonn.store.archive import Archive, Entry, RemovedError, UnknownIdError
from fonn.store.record import is_note
from fonn.ui.forms import Form

PAGE = 25
# Every time zone's midnight falls on a quarter of an hour, so the browser can sum these into its own days.
_QUARTER_HOUR = 900


def state(query: Form) -> object:
    """Cheap enough to ask for all the time.

    `stamp` changes with the archive, and `counts` with what was left alone. `gone` says why `id` is not archived.
    """
    archive = archiving.opened()
    return {
        "stamp": f"{archive.count()} {_stamp_of(archive.path)}",
        "counts": " ".join(_stamp_of(path) for _, path in left_alone.day_files()),
        "gone": _why_gone(archive, query.text("id")),
    }


def stats() -> object:
    entries = list(archiving.opened().entries())
    return Stats(entries, left_alone_since(0)).as_json() | {"timeline": _timeline(entries)}


def outputs(query: Form) -> object:
    """A page of outputs. With `past`, all that are no older than that time come before it, so that none can slip."""
    archive = archiving.opened()
    offset, past = query.number("offset", 0, 10**9) or 0, query.time("past")
    listed: list[Hit] = []
    room, more = PAGE, False
    for hit in islice(_hits(archive, query), offset, None):
        if past is None or hit.entry.created < past:
            if not room:
                more = True
                break
            room -= 1
        listed.append(hit)
    advice = None if archive.count() else period.EMPTY_ARCHIVE
    return {"outputs": [hit.as_json() for hit in listed], "more": more, "advice": advice}


def matches(query: Form) -> object:
    """All of a search's ids. Removal takes these, so that it never takes an output that came after the question."""
    return {"ids": [hit.entry.id for hit in _hits(archiving.opened(), query)]}


def output(output_id: str) -> object:
    record = archiving.find(archiving.opened(), output_id)
    about = {"created": record.created, "folder": record.folder, "whole": record.whole}
    return explanation.of_record(record, load_settings()).as_json() | about


def forget(form: Form) -> object:
    ids, archive = form.texts("ids"), archiving.opened()
    return {"removed": forgetting.forget(archive, ids), "warnings": forgetting.warnings(archive)}


def _hits(archive: Archive, query: Form) -> Iterator[Hit]:
    text = query.text("search").strip()
    return search(archive, text) if text else map(Hit, archive.entries())


def _stamp_of(path: str) -> str:
    with suppress(OSError):
        status = os.stat(path)
        return f"{status.st_mtime_ns}:{status.st_size}"
    return "-"


def _why_gone(archive: Archive, output_id: str) -> str | None:
    if not output_id:
        return None
    # `find` looks in the spool too, but unpacks the texts.
    with suppress(UnknownIdError, RemovedError):
        archive.entry(output_id)
        return None
    try:
        archiving.find(archive, output_id)
    except (UnknownIdError, RemovedError) as error:
        return str(error)
    return None


def _timeline(entries: Iterable[Entry]) -> list[dict[str, object]]:
    saved: Counter[tuple[int, str]] = Counter()
    for entry in entries:
        if is_note(entry.adapters):
            continue
        start = int(entry.created) // _QUARTER_HOUR * _QUARTER_HOUR
        saved[start, "filtered" if entry.mode == "filter" else "observed"] += saved_by(entry)
    return [{"time": start, "series": series, "saved_characters": size} for (start, series), size in saved.items()]
