"""A YOLO graph on the fastest runtime that is installed."""

import ast
import os
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from motiondet.cores import usable_cores
from motiondet.errors import InputError
from motiondet.files import require_file
from motiondet.labels.class_lists import numbered_classes
from motiondet.onnx_runtime import onnx_session

MAX_MEGABYTES = 2000  # the most that one ONNX file can hold
USUAL_SIZE_PX = 640


class YoloNetwork:
    """Call it on a padded (height, width, 3) uint8 BGR image for the graph's raw output."""

    def __init__(self, path: Path, device: str) -> None:
        require_file(path, max_megabytes=MAX_MEGABYTES)
        self._graph = path.read_bytes()
        try:
            self._session = onnx_session(self._graph, device, usable_cores())
        except Exception as error:  # the runtime has its own kinds
            raise InputError(path, f"does not load as ONNX: {str(error).splitlines()[0]}") from error
        try:
            self._read_description()
        except (KeyError, ValueError, TypeError, SyntaxError) as error:
            raise InputError(
                path, "not an Ultralytics export of a detection model, with its class names"
            ) from error
        self.runtime = "OpenVINO" if device == "cpu" and find_spec("openvino") else "ONNX Runtime"
        self._shape: tuple[int, ...] = ()

    def _read_description(self) -> None:
        stated = self._session.get_modelmeta().custom_metadata_map
        (self._input,) = self._session.get_inputs()
        batch, channels, height, width = self._input.shape
        if stated.get("task", "detect") != "detect" or channels != 3:
            raise ValueError("another task")
        classes = numbered_classes(ast.literal_eval(stated["names"]))
        self.classes = np.array([classes[number] for number in range(len(classes))])
        self.stride = max(int(stated.get("stride", 32)), 1)
        self.trained_size = int(max(ast.literal_eval(stated.get("imgsz", f"[{USUAL_SIZE_PX}]"))))
        self.fixed_shape = (height, width) if isinstance(height, int) and isinstance(width, int) else None
        self.suppresses = stated.get("end2end") == "True" or "'nms': True" in stated.get("args", "")
        self._batch = batch if isinstance(batch, int) else 1

    def __call__(self, bgr: np.ndarray) -> np.ndarray:
        images = bgr[None] if self._batch == 1 else bgr[None].repeat(self._batch, axis=0)
        if images.shape != self._shape:
            self._shape = images.shape
            self._run = self._compile_openvino() if self.runtime == "OpenVINO" else self._run_onnx
        return self._run(images)[0]

    def _run_onnx(self, images: np.ndarray) -> np.ndarray:
        precision: Any = np.float16 if "16" in self._input.type else np.float32
        planes = images[..., ::-1].transpose(0, 3, 1, 2).astype(precision, order="C")
        planes /= 255
        return self._session.run(None, {self._input.name: planes})[0]

    def _compile_openvino(self) -> Callable[[np.ndarray], np.ndarray]:
        """For one shape, with the conversion from bytes inside the graph: both make it much faster."""
        os.environ["OPENVINO_TELEMETRY_OPTOUT"] = "1"
        import openvino

        core = openvino.Core()
        model = core.read_model(self._graph)
        batch, height, width, channels = self._shape
        model.reshape([batch, channels, height, width])
        steps = openvino.preprocess.PrePostProcessor(model)
        steps.input().tensor().set_element_type(openvino.Type.u8).set_layout(openvino.Layout("NHWC"))
        steps.input().model().set_layout(openvino.Layout("NCHW"))
        steps.input().preprocess().convert_element_type(openvino.Type.f32).scale(255.0).reverse_channels()
        alone = usable_cores() == os.cpu_count()  # else each process of a batch would pin the same first core
        options = {"INFERENCE_NUM_THREADS": usable_cores(), "ENABLE_CPU_PINNING": alone}
        request = core.compile_model(steps.build(), "CPU", options).create_infer_request()
        return lambda images: request.infer([images], share_inputs=True)[0]
