"""A benchmark's rows as tables, ratios and a plot."""

from pathlib import Path
from typing import Any

from benchmarks.stages import REGION_BANDS, STAGE_NAMES
from motiondet.files import replacing
from motiondet.terminal import print_table

PLOT_MARK = "motiondet bench"
RIVALS = {"motiondet": ("decoding", "yolo", "yolo-native", "stock", "paper"), "front-end": ("opencv",)}

Rows = dict[str, dict[str, Any]]


def ratios_of(rows: Rows) -> dict[str, float]:
    return {
        f"{ours} / {other}": rows[ours]["fps"] / rows[other]["fps"]
        for ours, others in RIVALS.items()
        for other in others
        if ours in rows and other in rows
    }


def print_rows(title: str, rows: Rows) -> None:
    def text(number: float | None) -> str | None:
        return None if number is None else f"{number:.{0 if number >= 100 else 1 if number >= 10 else 2}f}"

    print_table(
        title,
        ["Job", "Device", "Runtime", "Frames", "FPS", "Slowest", "Fastest", "With start-up", "Peak MB", "F1"],
        [
            [
                *(row[key] for key in ("title", "device", "runtime", "frames")),
                *map(text, (row["fps"], *row["fps_range"], row["fps_with_start"])),
                row["peak_megabytes"],
                row["f1"],
            ]
            for row in rows.values()
        ],
    )
    for heading, parts in (
        ("One decoded frame at a time, ms", {"latency_ms": ("p50", "p99"), "stage_ms": STAGE_NAMES}),
        ("FPS against regions in the frame, without decoding", {"fps_by_regions": tuple(REGION_BANDS)}),
    ):
        cells = [(part, key) for part, keys in parts.items() for key in keys]
        table: list[list[str | float | None]] = [
            [row["title"], *(text(row[part].get(key)) for part, key in cells)]
            for row in rows.values()
            if row.get(cells[0][0])
        ]
        if table:
            print_table(f"\n{heading}", ["Job", *(key for _, key in cells)], table)
    print("".join(f"\n{name}: {ratio:.2f}x" for name, ratio in ratios_of(rows).items()))


def draw_rows(rows: Rows, path: Path) -> None:
    """Speed against accuracy. A job with no F1 is a line."""
    from matplotlib.figure import Figure

    figure = Figure((7, 4.2), layout="constrained")
    axes = figure.add_subplot(
        xscale="log", xlabel="Frames a second", ylabel="Drone F1 at 10 px", ylim=(0, 1.05)
    )
    for row in (row for row in rows.values() if row["fps_with_start"]):
        if row["f1"] is None:
            axes.axvline(row["fps"], color="gray", linestyle=":")
            axes.text(row["fps"], 0.02, row["title"], rotation=90, ha="right", color="gray")
        else:
            axes.plot(row["fps"], row["f1"], "o")
            axes.annotate(
                row["title"], (row["fps"], row["f1"]), (0, -14), textcoords="offset points", ha="center"
            )
    axes.margins(x=0.15)
    with replacing(path) as scratch:
        figure.savefig(scratch, format="svg", metadata={"Creator": PLOT_MARK})
