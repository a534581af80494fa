import pickle
from dataclasses import replace

import numpy as np
import pytest
import torch

from motiondet.archive import write_archive
from motiondet.classify.architectures import PAPER
from motiondet.classify.model_file import MODEL, SHIPPED_MODEL, load_model, save_model
from motiondet.classify.network import MobileNetV2
from motiondet.classify.runtimes import OnnxClassifier
from motiondet.classify.torch_runtime import TorchClassifier
from motiondet.errors import InputError
from motiondet.presets import DEFAULT
from motiondet.proposer import Proposer
from motiondet.video.reader import VideoReader

needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")


def test_the_papers_table_has_the_papers_size():
    assert sum(weights.numel() for weights in MobileNetV2(PAPER, "rgb", 3).parameters()) == 2_227_715


def test_the_shipped_model_is_small_and_names_no_source_file():
    assert SHIPPED_MODEL.stat().st_size < 3e6
    assert b".py" not in load_model(SHIPPED_MODEL).graph


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_gpu)])
def test_torch_and_onnx_agree(scene, device):
    proposer, crops = (
        Proposer(DEFAULT),
        [np.random.default_rng(0).integers(0, 256, (50, 3, 32, 32), np.uint8)],
    )
    with VideoReader(scene) as reader:
        for frame in reader:
            proposals = proposer.update(frame)
            crops.append(proposer.crops(proposals, np.arange(len(proposals.boxes))))
    model, batch = load_model(SHIPPED_MODEL), np.concatenate(crops)
    expected = OnnxClassifier(model)(batch)
    assert len(set(expected.argmax(axis=1))) > 1
    assert TorchClassifier(model, device)(batch) == pytest.approx(
        expected, abs=1e-4 if device == "cpu" else 0.02
    )


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


def test_a_pickle_is_refused_and_never_run(tmp_path):
    (tmp_path / "bare.model").write_bytes(pickle.dumps(Trap(tmp_path / "ran")))
    with (tmp_path / "zipped.model").open("wb") as file:
        np.savez(file, header=np.array([Trap(tmp_path / "ran")]))
    for name in ("bare.model", "zipped.model"):
        with pytest.raises(InputError, match="not a motiondet model"):
            load_model(tmp_path / name)
    assert not (tmp_path / "ran").exists()


def test_damaged_newer_and_oddly_named_models_are_refused(tmp_path):
    path = tmp_path / "a.model"
    path.write_bytes(SHIPPED_MODEL.read_bytes()[:5000])
    with pytest.raises(InputError, match="damaged"):
        load_model(path)
    write_archive(path, MODEL._replace(version=MODEL.version + 1), {}, {})
    with pytest.raises(InputError, match="newer motiondet"):
        load_model(path)
    save_model(replace(load_model(SHIPPED_MODEL), classes=("drone", "=1+1", "background")), path)
    with pytest.raises(InputError, match="not a plain word"):
        load_model(path)
