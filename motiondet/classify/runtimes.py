"""Running a model on batches of crops: ONNX Runtime on the CPU, torch on CUDA."""

from collections.abc import Callable

import numpy as np

from motiondet.classify.model_file import Model
from motiondet.onnx_runtime import onnx_session

# (n, 3, 32, 32) uint8 crops to a row each: the probability of each class, then the box head's fit, if any
Classifier = Callable[[np.ndarray], np.ndarray]

CPU_BATCH = 16  # larger batches leave the cache, and cost memory
CUDA_BATCH = 128


def load_classifier(model: Model, device: str) -> Classifier:
    return TorchClassifier(model, device) if device == "cuda" else OnnxClassifier(model)


def _in_batches(run: Classifier, crops: np.ndarray, size: int) -> np.ndarray:
    return np.concatenate([run(crops[start : start + size]) for start in range(0, len(crops), size)])


class OnnxClassifier:
    def __init__(self, model: Model) -> None:
        self._session = onnx_session(model.graph, "cpu", threads=1)  # the decoder has the other cores

    def __call__(self, crops: np.ndarray) -> np.ndarray:
        return _in_batches(lambda batch: self._session.run(None, {"crops": batch})[0], crops, CPU_BATCH)


class TorchClassifier:
    def __init__(self, model: Model, device: str) -> None:
        import torch

        from motiondet.classify.network import WithSoftmax, network_of

        self._network = WithSoftmax(network_of(model)).requires_grad_(False).to(device)
        # One batch size only, since cuDNN plans its kernels anew for each size that it meets.
        self._batch = torch.zeros((CUDA_BATCH, 3, 32, 32), dtype=torch.uint8, device=device)

    def __call__(self, crops: np.ndarray) -> np.ndarray:
        return _in_batches(self._run, crops, CUDA_BATCH)

    def _run(self, crops: np.ndarray) -> np.ndarray:
        import torch

        self._batch[: len(crops)] = torch.from_numpy(crops)
        return self._network(self._batch)[: len(crops)].cpu().numpy()
