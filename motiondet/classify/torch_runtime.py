"""Running a model in torch. On CUDA that is one recorded graph in half precision, fed from pinned memory."""

from threading import Lock

import numpy as np
import torch

from motiondet.classify import runtimes
from motiondet.classify.crops import CROP_PX
from motiondet.classify.model_file import Model
from motiondet.classify.network import WithSoftmax, network_of

BATCH = 128  # a graph has one size
RECORDING = Lock()  # torch records one graph at a time


class TorchClassifier:
    def __init__(self, model: Model, device: str) -> None:
        self._on_cuda, self._in_use = device == "cuda", Lock()
        self._network = WithSoftmax(network_of(model)).requires_grad_(False)
        self._network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self._staged = torch.zeros((BATCH, 3, CROP_PX, CROP_PX), dtype=torch.uint8, pin_memory=self._on_cuda)
        self._batch = self._staged.to(device)
        if self._on_cuda:
            with RECORDING:
                self._forward()  # cuDNN chooses its kernels now, which it cannot do while recording
                self._graph = torch.cuda.CUDAGraph()
                with torch.cuda.graph(self._graph, capture_error_mode="thread_local"):
                    self._answers = self._forward()

    def __call__(self, crops: np.ndarray) -> np.ndarray:
        with self._in_use:  # the buffers are shared
            return runtimes.in_batches(self._run, crops, BATCH)

    def _forward(self) -> torch.Tensor:
        with torch.autocast("cuda", torch.float16, enabled=self._on_cuda, cache_enabled=False):
            return self._network(self._batch).float()

    def _run(self, crops: np.ndarray) -> np.ndarray:
        self._staged.numpy()[: len(crops)] = crops
        if not self._on_cuda:
            return self._forward()[: len(crops)].numpy()
        self._batch.copy_(self._staged, non_blocking=True)
        self._graph.replay()
        return self._answers[: len(crops)].cpu().numpy()
