"""A trained classifier as one file that describes itself."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from motiondet.archive import ArchiveKind, open_archive, write_archive
from motiondet.classify.architectures import Architecture, Stage
from motiondet.errors import InputError

MODEL = ArchiveKind("model", version=1, max_megabytes=200)
SHIPPED_MODEL = Path(__file__).parent.parent / "weights" / "default.model"
WEIGHTS_PREFIX = "weights/"


@dataclass(frozen=True, eq=False)
class Model:
    architecture: Architecture
    recipe: str  # the crops that it reads
    classes: tuple[str, ...]
    drone_classes: tuple[str, ...]
    threshold: float
    weights: dict[str, np.ndarray]  # torch's state, for CUDA and for further training
    graph: bytes  # ONNX, for the CPU: see runtimes.Classifier
    training: dict[str, Any]  # how it was made


def save_model(model: Model, path: Path) -> None:
    header = {
        "architecture": model.architecture._asdict(),
        "recipe": model.recipe,
        "classes": model.classes,
        "drone_classes": model.drone_classes,
        "threshold": model.threshold,
        "training": model.training,
    }
    weights = {WEIGHTS_PREFIX + name: array for name, array in model.weights.items()}
    write_archive(path, MODEL, header, {"graph": np.frombuffer(model.graph, np.uint8), **weights})


def load_model(path: Path) -> Model:
    with open_archive(path, MODEL) as (header, arrays):
        table = header["architecture"]
        # Class names go into CSV files, where anything else could split a row or start a formula.
        if odd := [name for name in header["classes"] if not re.fullmatch(r"[^\W\d_][\w -]*", name)]:
            raise InputError(path, f"the class name {odd[0]!r} is not a plain word")
        return Model(
            architecture=Architecture(**{**table, "stages": tuple(Stage(*row) for row in table["stages"])}),
            recipe=str(header["recipe"]),
            classes=tuple(header["classes"]),
            drone_classes=tuple(header["drone_classes"]),
            threshold=float(header["threshold"]),
            weights={
                name.removeprefix(WEIGHTS_PREFIX): arrays[name]
                for name in arrays
                if name.startswith(WEIGHTS_PREFIX)
            },
            graph=arrays["graph"].tobytes(),
            training=header["training"],
        )
