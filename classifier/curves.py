"""One picture of how training went."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from motiondet.classify.model_file import Model
from motiondet.files import replacing


def draw_training(model: Model, path: Path) -> None:
    figure = Figure((11, 8), layout="constrained")
    (loss, accuracy), (by_threshold, confusion) = figure.subplots(2, 2)
    history = model.training["history"]
    for axes, key in ((loss, "loss"), (accuracy, "accuracy")):
        for name, column in (("training, augmented", key), ("validation", f"validation_{key}")):
            values = [epoch[column] for epoch in history if column in epoch]
            axes.plot(range(1, len(values) + 1), values, ".-", label=name)
        axes.set(xlabel="Epoch", ylabel=key.capitalize())
        axes.legend()
    f1s = model.training["f1_by_threshold"]
    by_threshold.plot(list(f1s), list(f1s.values()), ".-")
    by_threshold.axvline(model.threshold, color="gray")
    by_threshold.set(xlabel="Threshold", ylabel="Drone F1 on validation data", ylim=(0, 1.02))
    if model.training["confusion"]:
        _draw_confusion(confusion, model.training["confusion"], model.classes)
    with replacing(path) as scratch:
        figure.savefig(scratch, format="png")


def _draw_confusion(axes: Axes, rows: dict[str, Any], classes: tuple[str, ...]) -> None:
    counts = np.array([list(row.values()) for row in rows.values()])
    axes.imshow(counts / counts.sum(axis=1, keepdims=True), cmap="Blues", vmin=0, vmax=2, aspect="auto")
    for (row, column), count in np.ndenumerate(counts):
        axes.text(column, row, f"{count:,}", ha="center", va="center")
    axes.set_xticks(range(len(classes)), classes)
    axes.set_yticks(range(len(rows)), list(rows))
    axes.set(xlabel="Given class", ylabel="True class of validation crops")
