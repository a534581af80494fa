"""From a trained network to a graph that runs without torch."""

import logging
import warnings

import torch

from motiondet.classify.crops import CROP_PX
from motiondet.classify.network import MobileNetV2, WithSoftmax

OPSET = 18


def onnx_graph(network: MobileNetV2) -> bytes:
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):  # the exporter's own deprecations
        program = torch.onnx.export(
            WithSoftmax(network),
            (torch.zeros((2, 3, CROP_PX, CROP_PX), dtype=torch.uint8),),
            input_names=["crops"],
            output_names=["answers"],
            dynamic_shapes=({0: "batch"},),
            opset_version=OPSET,
            verbose=False,
        )
    assert program is not None
    proto = program.model_proto
    for node in proto.graph.node:
        node.ClearField("metadata_props")  # stack traces, with paths on the trainer's machine
    return proto.SerializeToString()
