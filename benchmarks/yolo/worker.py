"""Trains and exports one model: `python worker.py FOLDER`, in the environment that has Ultralytics.

It imports nothing of motiondet, and motiondet never imports it.
"""

import json
import os
import sys
from pathlib import Path
from typing import Any

SERVICES = ("sync", "hub", "clearml", "comet", "dvc", "mlflow", "neptune", "raytune", "tensorboard", "wandb")


def import_offline(settings_folder: Path) -> Any:
    """Ultralytics, with settings of its own and nothing that would make it contact a host."""
    settings_folder.mkdir(exist_ok=True)
    os.environ.update(YOLO_OFFLINE="true", YOLO_AUTOINSTALL="false", YOLO_CONFIG_DIR=str(settings_folder))
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    os.environ.pop("ULTRALYTICS_API_KEY", None)
    import ultralytics

    ultralytics.settings.update({name: False for name in SERVICES if name in ultralytics.settings})
    for font in ("Arial.ttf", "Arial.Unicode.ttf"):  # fetched if missing, even offline; only plots use them
        (ultralytics.utils.USER_CONFIG_DIR / font).touch()
    return ultralytics


def main(folder: Path) -> None:
    job = json.loads((folder / "job.json").read_text(encoding="utf-8"))
    os.environ["OMP_NUM_THREADS"] = str(job["cores"])  # or Ultralytics sets one
    ultralytics = import_offline(folder / "settings")
    import torch

    # It would leave a core free, which on two cores is half of them.
    ultralytics.utils.torch_utils.NUM_THREADS = job["cores"]
    if job["device"] == "cuda" and not torch.cuda.is_available():
        sys.exit("cannot use CUDA: torch in the YOLO environment finds no GPU")
    device = 0 if job["device"] != "cpu" and torch.cuda.is_available() else "cpu"
    last, best = (folder / "run" / "weights" / name for name in ("last.pt", "best.pt"))
    if not last.exists():
        _new_model(ultralytics, job, folder).train(
            data=str(folder / "data" / "data.yaml"),
            project=str(folder),
            name="run",
            exist_ok=True,
            device=device,
            workers=min(job["cores"], 8),
            amp=False,  # its check downloads weights
            plots=False,
            **job["training"],
        )
    elif (model := ultralytics.YOLO(last)).ckpt["epoch"] >= 0:  # a finished run has -1
        model.train(resume=True, device=device)
    ultralytics.YOLO(best).export(
        format="onnx", dynamic=True, simplify=False, imgsz=job["size"], device="cpu"
    )


def _new_model(ultralytics: Any, job: dict[str, Any], folder: Path) -> Any:
    description = job["description"]
    if not isinstance(description, str):
        (folder / "network.yaml").write_text(json.dumps(description), encoding="utf-8")  # JSON is YAML
        description = str(folder / "network.yaml")
    model = ultralytics.YOLO(description, task="detect")
    return model.load(job["weights"]) if job["weights"] else model


if __name__ == "__main__":
    main(Path(sys.argv[1]))
