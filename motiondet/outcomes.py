"""The line that tells users how a video went."""

from collections import Counter

from motiondet.batch import Outcome
from motiondet.detections import DRONE
from motiondet.results.summary import COMPLETE, FAILED, Stretch
from motiondet.terminal import counted, log

STRETCHES_SHOWN = 4


def announce(outcome: Outcome) -> bool:
    """Print the result and any problem, and tell whether the video was complete."""
    summary = outcome.summary
    if summary.status != FAILED:
        print(summary_line(outcome), flush=True)
    if summary.status != COMPLETE:
        log(f"{summary.status}: {summary.source}: {summary.problem}")
    return summary.status == COMPLETE


def summary_line(outcome: Outcome) -> str:
    summary = outcome.summary
    tracks = summary.main_tracks()
    drones = [track.stretch for track in tracks if track.label == DRONE]
    parts = [f"{counted(len(drones), 'drone track')} ({_when(drones)})" if drones else "no drone tracks"]
    if seen := summary.untracked_drones:
        frames = sum(stretch.last_frame - stretch.first_frame + 1 for stretch in seen)
        parts = [f"drones in {counted(frames, 'frame')} ({_when(seen)})"]
    others = Counter(track.label for track in tracks if track.label != DRONE)
    parts += [counted(count, f"{label} track") for label, count in others.items()]
    parts.append(f"{counted(summary.frames, 'frame')} at {summary.frames / outcome.seconds:,.0f} FPS")
    if outcome.paths and outcome.paths.table.stem != summary.source.stem:
        parts.append(f"saved as {outcome.paths.table.name}")
    return f"{summary.source}: {', '.join(parts)}"


def _when(stretches: list[Stretch]) -> str:
    """The times that stretches, in order of their starts, cover together."""
    spans: list[list[float]] = []
    for stretch in stretches:
        if spans and stretch.start <= spans[-1][1] + 1:  # a gap under a second is not worth a mention
            spans[-1][1] = max(spans[-1][1], stretch.end)
        else:
            spans.append([stretch.start, stretch.end])
    shown = ", ".join(f"{_clock(start)}-{_clock(end)}" for start, end in spans[:STRETCHES_SHOWN])
    return shown + (f" and {len(spans) - STRETCHES_SHOWN} more" if len(spans) > STRETCHES_SHOWN else "")


def _clock(seconds: float) -> str:
    minutes, tenths = divmod(round(seconds * 10), 600)
    hours, minutes = divmod(minutes, 60)
    return f"{f'{hours}:{minutes:02}' if hours else minutes}:{tenths / 10:04.1f}"
