"""From a trained network to a model that runs without torch."""

import logging
import warnings
from typing import Any

import torch

from classifier.crop_set import CLASSES
from motiondet.classify.architectures import Architecture
from motiondet.classify.crops import CROP_PX
from motiondet.classify.model_file import Model
from motiondet.classify.network import MobileNetV2, with_softmax
from motiondet.detections import DRONE

THRESHOLD = 0.5  # more likely than all other classes together
OPSET = 18


def export_model(network: MobileNetV2, architecture: Architecture, training: dict[str, Any]) -> Model:
    weights = {name: tensor.numpy() for name, tensor in network.state_dict().items()}
    graph = _onnx_graph(network)
    return Model(architecture, network.recipe, CLASSES, (DRONE,), THRESHOLD, weights, graph, training)


def _onnx_graph(network: MobileNetV2) -> bytes:
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):  # the exporter's own deprecations
        program = torch.onnx.export(
            with_softmax(network),
            (torch.zeros((2, 3, CROP_PX, CROP_PX), dtype=torch.uint8),),
            input_names=["crops"],
            output_names=["probabilities"],
            dynamic_shapes=({0: "batch"},),
            opset_version=OPSET,
            verbose=False,
        )
    assert program is not None
    proto = program.model_proto
    for node in proto.graph.node:
        node.ClearField("metadata_props")  # stack traces, with paths on the trainer's machine
    return proto.SerializeToString()
