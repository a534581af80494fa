"""One page that lists the drone tracks of every video in an output folder."""

from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import Any

from motiondet.batch.outcomes import Outcome, clock, drone_stretches
from motiondet.files import has_mark
from motiondet.report import render_page
from motiondet.results.layout import Layout
from motiondet.results.summary import COMPLETE

INDEX_MARK = '<meta name="generator" content="motiondet index">'


def write_index(folder: Path, records: Mapping[str, dict[str, Any]], outcomes: list[Outcome]) -> Path:
    path = next(filter(_is_replaceable, (folder / f"index{n if n > 1 else ''}.html" for n in count(1))))
    tracks = [
        {"name": name, "source": record["source"], **_links(name, record, track), **track}
        for name, record in sorted(records.items())
        for track in drone_stretches(record)
    ]
    unsaved = [outcome.record for outcome in outcomes if outcome.name is None]
    problems = [record for record in (*records.values(), *unsaved) if record["status"] != COMPLETE]
    problems.sort(key=lambda record: record["source"])
    render_page(
        "index.html",
        path,
        mark=INDEX_MARK,
        videos=len(records),
        tracks=tracks,
        problems=problems,
        clock=clock,
    )
    return path


def _links(name: str, record: dict[str, Any], track: dict[str, Any]) -> dict[str, Any]:
    layout, number = Layout(name), track.get("track", 0)
    files = {
        "clip": layout.clip(number),
        "thumbnail": layout.thumbnail(number),
        "annotated": layout.annotated,
    }
    return {key: file if file in record.get("files", {}) else None for key, file in files.items()}


def _is_replaceable(path: Path) -> bool:
    return has_mark(path, INDEX_MARK) if path.is_file() else not path.exists()
