"""Each format, from small files worked by hand."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from motiondet.errors import InputError
from motiondet.evaluate.pairing import load_truths
from motiondet.labels.sources import Reading

READING = Reading(lambda name: (200, 100))


def load(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return load_truths(folder, READING)


def rows(labels):
    return [(row.frame, row.label, *(round(side, 4) for side in row[4:])) for row in labels.boxes]


def cvat(boxes):
    meta = "<meta><task><stop_frame>5</stop_frame><source>a.b.mp4</source></task></meta>"
    shapes = "".join(
        f'<box frame="{frame}" outside="{outside}" xtl="{x}" ytl="20" xbr="{x + 30}" ybr="60"/>'
        for frame, x, outside in boxes
    )
    return f'<annotations>{meta}<track id="0" label="Drone">{shapes}</track></annotations>'


COCO = {
    "images": [{"id": 7 + frame, "file_name": f"clips\\a.b\\frame_{frame:03}.png"} for frame in range(3)],
    "categories": [{"id": 3, "name": "UAV"}],
    "annotations": [{"id": 0, "image_id": 8, "category_id": 3, "bbox": [10, 20, 30, 40]}],
}


@pytest.mark.parametrize(
    ("files", "labelled"),
    [
        ({"a.b.txt": "0 0\n1 1 10 20 30 40 drone\n3 0\n"}, [0, 1, 3]),
        ({"a.b.txt": "0 0 0 0\n10\t20\t30\t40\nNaN NaN NaN NaN\n\n"}, [0, 1, 2]),
        ({"a.b.avi.csv": "Frame,Box_leftX,Box_Uppery,Box_RightX,Box_LowerY\n2\n1,10,20,40,60\n"}, [1, 2]),
        ({"a.b.csv": "1,10,20,40,60\n"}, [1]),
        ({"a.b.csv": "confidence,x_c,y_c,x,y,w,h,frame_num,note\n0.9,25,40,10,20,30,40,1,ok\n"}, [1]),
        ({"a.b.csv": "frame,x,y,width,height\n1,10,20,30,40\n"}, [1]),
        ({"a.b.csv": "frame,left,right,top,bottom\n1,10,40,20,60\n"}, [1]),
        ({"a.b.csv": "0\n1,10,20,30,40,25,40,0.9\n2,11,2"}, [0, 1, 2]),
        ({"a.b/gt/gt.txt": "2,1,11,21,30,40,1,1,1\n3,2,5,5,9,9,0,1,1\n"}, [0, 1]),
        ({"a.b.txt": "2,-1,11,21,30,40,0.5,-1,-1,-1\n"}, [0, 1]),
        ({"labels/a.b_000001.txt": "0 0.125 0.4 0.15 0.4\n", "labels/a.b_000002.txt": ""}, [0, 1, 2]),
        ({"a.b/frame_1.txt": "1 0.125 0.4 0.15 0.4\n", "classes.txt": "bird\ndrone\n"}, [0, 1]),
        ({"all.json": json.dumps(COCO)}, [0, 1, 2]),
        ({"annotations.xml": cvat([(1, 10, 0), (2, 10, 1)])}, [0, 1, 2, 3, 4, 5]),
        ({"a.b.csv": "frame,time,track,label,score,x,y,w,h\n1,0.04,,drone,0.9,10,20,30,40\n"}, [0, 1]),
    ],
)
def test_one_box_in_every_format(tmp_path, files, labelled):
    ((name, labels),) = load(tmp_path, files).items()
    assert (name, rows(labels)) == ("a.b", [(1, "drone", 10, 20, 30, 40)])
    assert labels.labelled_frames.tolist() == labelled


def test_cvat_tracks_are_filled_between_keyframes_and_held_to_the_end(tmp_path):
    labels = load(tmp_path, {"a.xml": cvat([(0, 10, 0), (2, 30, 0), (3, 99, 1), (4, 50, 0)])})["a"]
    assert [(row.frame, row.x) for row in labels.boxes] == [(0, 10), (1, 20), (2, 30), (4, 50), (5, 50)]


def test_an_hml_frame_may_hold_several_boxes_and_repeat(tmp_path):
    text = "0,0,0,4,4,2,2,0.9,10,0,4,4,12,2,0.8\n0,20,0,4,4,22,2,0.7\n"
    labels = load(tmp_path, {"a.csv": text})["a"]
    assert labels.scored and [(row.x, row.score) for row in labels.boxes] == [(0, 0.9), (10, 0.8), (20, 0.7)]


@given(
    boxes=st.lists(st.tuples(*[st.integers(1, 4000).map(lambda n: n / 4)] * 4), min_size=1, max_size=5),
    marks=st.sampled_from(
        [(" ", "."), ("\t", "."), (",", "."), (", ", "."), (";", "."), (";", ","), ("\t", ",")]
    ),
    line_end=st.sampled_from(["\n", "\r\n", "\r", "\n\n"]),
    start=st.sampled_from(["", "\ufeff", "Flight 12 of 2026\n\n", "# exported\n"]),
    label=st.sampled_from(["drone", "DRONE", '"Drone"']),
)
def test_a_file_as_people_save_it_reads_the_same(tmp_path_factory, boxes, marks, line_end, start, label):
    separator, decimal = marks
    lines = [
        separator.join([str(frame), "1", *(str(side).replace(".", decimal) for side in box), label])
        for frame, box in enumerate(boxes)
    ]
    labels = load(tmp_path_factory.mktemp("saved"), {"a.txt": start + line_end.join(lines)})["a"]
    assert rows(labels) == [(frame, "drone", *box) for frame, box in enumerate(boxes)]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", "", "empty"),
        ("a.txt", "just some words\n", "no known layout"),
        ("a.txt", "0 1 1 2 3 4 drone\n1 1 1 2 3 4 drone\n2 2 1 2 3 4 drone\n", "line 3: a count of 2"),
        ("a.txt", "1 2 3 4\n\n1 2 3 4\n", "line 2 is empty"),
        ("a.csv", "4;1,238;934;1,347;968\n", "'1,238' may separate thousands"),
        ("a.csv", "4,100,100,20,20\n", "line 1: a box at 100, 100 is -80 wide"),
        ("a.csv", "frame,cx,cy,w,h\n4,10,10,20,20\n", "the header is"),
        ("a.csv", "4,1,1,5,5\n5,1,,5,5\n", "line 2: the top is ''"),
        ("a.txt", "0,1,1,1,5,5,1,1,1\n", "counts from 1"),
        ("a.txt", "1,1,1,1,5,5,1,1,1\n1,2,1,1,5,5,1,2,1\n", "has 2 classes"),
        ("a_0.txt", "1 0.5 0.5 0.1 0.1\n", "class 1 has no name"),
        ("a.csv", "4;1.238;934;1.347;968\n", "'1.238' may separate thousands"),
        ("a.csv", "#DIV/0!,1,1,5,5\n5,1,1,5,5\n", "line 1: the frame is '#DIV/0!'"),
        ("a.csv", "Frame,left,top,right\n4,1,1,5\n", "no column for the bottom"),
        ("a.txt", "NaN 2 3 4\n", "the left is 'NaN'"),
        ("a.json", '{"images": [', "not JSON"),
        ("a.json", json.dumps({**COCO, "categories": []}), "category_id 3"),
        ("a.xml", "<annotations><track", "not CVAT XML"),
        ("a.mat", "words", "not a MATLAB file"),
    ],
)
def test_labels_that_cannot_be_read_are_an_error_that_names_the_cause(tmp_path, name, text, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, {name: text})


@given(st.text('0123456789 ,;.\t\n"-ednro#', max_size=60))
def test_any_text_gives_labels_or_a_clear_error(tmp_path_factory, text):
    try:
        labels = load(tmp_path_factory.mktemp("any"), {"a.txt": text})["a"]
    except InputError as error:
        assert error.cause
    else:
        assert set(labels.boxes.frames) <= set(labels.labelled_frames)
