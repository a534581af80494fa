from data_tools.demo_scene import demo_scene
from motiondet.detections import Detections
from motiondet.results.tables import read_table
from tests.scenes import score


def test_the_demo_finds_the_drone_and_tells_it_from_the_bird(cli, tmp_path):
    run = cli("demo", "-o", tmp_path)
    assert run.status == 0 and "1 drone track" in run.out and "1 bird track" in run.out
    assert (tmp_path / "motiondet_demo.annotated.mp4").exists()
    truth = Detections.from_rows(row for shot in demo_scene().shots() for row in shot.rows)
    found = read_table(tmp_path / "motiondet_demo.csv")
    assert score(truth, found)["center"]["10"]["f1"] > 0.9
