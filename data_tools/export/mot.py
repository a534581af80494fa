"""MOTChallenge: NAME/gt/gt.txt, or NAME/det/det.txt for scored boxes."""

from itertools import count
from pathlib import Path

from data_tools.export.job import Video, classes_of, write_text
from motiondet.labels.mot import CLASS_FILE, SEQUENCE_FILE
from motiondet.text_tables import decimals


def write_mot(videos: list[Video], folder: Path) -> None:
    classes = classes_of(videos)
    for video in videos:
        labels, kind = video.labels, "det" if video.labels.scored else "gt"
        rows = [row if labels.scored else row._replace(score=1) for row in labels.boxes]
        rows += [row._replace(score=0) for row in labels.ignored if not labels.scored]
        # Truth must have ids, and a box with no track is a track by itself.
        spare_ids = count(max((row.track or 0 for row in rows), default=0) + 1)
        lines = []
        for row in sorted(rows, key=lambda row: row.frame):
            track = row.track if row.track is not None else -1 if labels.scored else next(spare_ids)
            values = decimals(row.x + 1, row.y + 1, row.w, row.h, row.score, separator=",")
            lines.append(f"{row.frame + 1},{track},{values},{classes.index(row.label) + 1},1\n")
        write_text(folder / video.name / kind / f"{kind}.txt", "".join(lines))
        write_text(folder / video.name / kind / CLASS_FILE, "\n".join(classes) + "\n")
        width, height = labels.size or (None, None)
        facts = {
            "name": " ".join(video.name.split()),
            "frameRate": labels.frame_rate,
            "seqLength": None if labels.open_ended else labels.length,
            "imWidth": width,
            "imHeight": height,
        }
        stated = "".join(f"{key}={value}\n" for key, value in facts.items() if value)
        write_text(folder / video.name / SEQUENCE_FILE, f"[Sequence]\n{stated}")
