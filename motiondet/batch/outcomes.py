"""The lines that tell users how each video, and the batch, went."""

from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from motiondet.batch.inputs import own_name
from motiondet.detections import DRONE
from motiondet.results.layout import Layout
from motiondet.results.summary import COMPLETE, FAILED
from motiondet.terminal import counted, log

STRETCHES_SHOWN = 4


class Outcome(NamedTuple):
    video: Path
    name: str | None  # of its files; None where nothing was written
    record: dict[str, Any]  # as in NAME.json
    seconds: float | None  # None if an earlier run did the work

    @classmethod
    def failed(cls, video: Path, cause: str) -> "Outcome":
        return cls(video, None, {"source": str(video), "status": FAILED, "problem": cause}, 0.0)

    @property
    def complete(self) -> bool:
        return self.record["status"] == COMPLETE


def announce(outcome: Outcome) -> None:
    if outcome.record["status"] != FAILED:
        print(_summary_line(outcome), flush=True)
    if not outcome.complete:
        log(_problem_line(outcome))


def sum_up(outcomes: list[Outcome], index: Path) -> None:
    """After many videos, the problems again, since they have scrolled away."""
    if len(outcomes) > 1:
        counts = Counter(outcome.record["status"] for outcome in outcomes)
        statuses = ", ".join(f"{count:,} {status}" for status, count in sorted(counts.items()))
        print(f"{counted(len(outcomes), 'input')}: {statuses}; the tracks are listed in {index}")
        for line in sorted(_problem_line(outcome) for outcome in outcomes if not outcome.complete):
            print(f"  {line}")


def drone_stretches(record: dict[str, Any]) -> list[dict[str, Any]]:
    """The drone tracks, or from a detector that has none, the stretches with a drone."""
    tracks = [track for track in record.get("tracks", []) if track["label"] == DRONE]
    return tracks or record.get("untracked_drones", [])


def _problem_line(outcome: Outcome) -> str:
    return f"{outcome.record['status']}: {outcome.video}: {outcome.record['problem']}"


def _summary_line(outcome: Outcome) -> str:
    record, drones = outcome.record, drone_stretches(outcome.record)
    parts = [f"{counted(len(drones), 'drone track')} ({_when(drones)})" if drones else "no drone tracks"]
    if record["untracked_drones"]:
        frames = sum(stretch["last_frame"] - stretch["first_frame"] + 1 for stretch in drones)
        parts = [f"drones in {counted(frames, 'frame')} ({_when(drones)})"]
    others = Counter(track["label"] for track in record["tracks"] if track["label"] != DRONE)
    parts += [counted(count, f"{label} track") for label, count in others.items()]
    speed = f" at {record['frames'] / outcome.seconds:,.0f} FPS" if outcome.seconds else ", done earlier"
    parts.append(counted(record["frames"], "frame") + speed)
    if outcome.name and outcome.name != own_name(outcome.video):
        parts.append(f"saved as {Layout(outcome.name).table}")
    return f"{outcome.video}: {', '.join(parts)}"


def _when(stretches: list[dict[str, Any]]) -> str:
    """The times that stretches, in order of their starts, cover together."""
    spans: list[list[float]] = []
    for stretch in stretches:
        if spans and stretch["start"] <= spans[-1][1] + 1:  # a gap under a second is not worth a mention
            spans[-1][1] = max(spans[-1][1], stretch["end"])
        else:
            spans.append([stretch["start"], stretch["end"]])
    shown = ", ".join(f"{clock(start)}-{clock(end)}" for start, end in spans[:STRETCHES_SHOWN])
    return shown + (f" and {len(spans) - STRETCHES_SHOWN} more" if len(spans) > STRETCHES_SHOWN else "")


def clock(seconds: float) -> str:
    minutes, tenths = divmod(round(seconds * 10), 600)
    hours, minutes = divmod(minutes, 60)
    return f"{f'{hours}:{minutes:02}' if hours else minutes}:{tenths / 10:04.1f}"
