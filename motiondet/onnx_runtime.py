"""ONNX Runtime, loaded with its telemetry off."""

import os
from types import ModuleType
from typing import Any

PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}
FATAL_ONLY = 4  # it would print each error that it also raises


def _library() -> ModuleType:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read once, as the library loads
    import onnxruntime

    return onnxruntime


def onnx_cuda_obstacle() -> str | None:
    if PROVIDERS["cuda"] in _library().get_available_providers():
        return None
    return "YOLO on a GPU needs the package onnxruntime-gpu in place of onnxruntime"


def onnx_session(graph: bytes, device: str, threads: int) -> Any:
    runtime = _library()
    options = runtime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = threads, FATAL_ONLY
    options.add_session_config_entry(
        "session.intra_op.allow_spinning", "0"
    )  # idle threads would hold up the decoder
    if device == "cuda":
        runtime.preload_dlls()  # finds CUDA and cuDNN where pip put them
    session = runtime.InferenceSession(graph, options, [PROVIDERS[device]])
    if PROVIDERS[device] not in session.get_providers():
        raise RuntimeError("ONNX Runtime could not start CUDA")
    return session
