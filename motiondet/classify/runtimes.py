"""Running a model on batches of crops: ONNX Runtime on the CPU, torch on CUDA."""

from collections.abc import Callable

import numpy as np

from motiondet.classify.model_file import Model
from motiondet.onnx_runtime import onnx_session

# (n, 3, 32, 32) uint8 crops to a row each: the probability of each class, then the box head's fit, if any
Classifier = Callable[[np.ndarray], np.ndarray]

CPU_BATCH = 16  # larger batches leave the cache, and cost memory


def load_classifier(model: Model, device: str) -> Classifier:
    if device != "cuda":
        return OnnxClassifier(model)
    from motiondet.classify.torch_runtime import TorchClassifier

    return TorchClassifier(model, device)


def in_batches(run: Classifier, crops: np.ndarray, size: int) -> np.ndarray:
    return np.concatenate([run(crops[start : start + size]) for start in range(0, len(crops), size)])


class OnnxClassifier:
    def __init__(self, model: Model) -> None:
        self._session = onnx_session(model.graph, "cpu", threads=1)  # the decoder has the other cores

    def __call__(self, crops: np.ndarray) -> np.ndarray:
        return in_batches(lambda batch: self._session.run(None, {"crops": batch})[0], crops, CPU_BATCH)
