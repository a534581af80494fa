"""Calibrations from Vicon, from the Human Motion Lab and from OpenCV."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from motiondet.errors import InputError
from motiondet.files import files_under, replacing
from motiondet.space.camera import CalibratedCamera
from motiondet.space.units import meters_per_unit
from motiondet.text_tables import number, read_text, read_text_table

OPENCV_SUFFIXES = {".json", ".xml", ".yaml", ".yml"}
OPENCV_KEYS = {
    "matrix": ("camera_matrix", "cameramatrix", "k", "intrinsic_matrix"),
    "distortion": ("distortion_coefficients", "dist_coeffs", "distcoeffs", "d", "dist"),
    "rotation": ("rvec", "r", "rotation", "rotation_matrix"),
    "translation": ("tvec", "t", "translation"),
}
CAMERAS_MARK = "motiondet_camera"
MAX_CAMERAS, MAX_SIDE_PX = 64, 16_384
MAX_METERS = 500  # from the origin; beyond it, a translation with no unit may be in millimeters
MAX_OPENCV_CHARACTERS = 5_000_000


def read_cameras(path: Path) -> list[CalibratedCamera]:
    """From one file, or from a folder with an OpenCV file for each camera."""
    files = files_under(path, OPENCV_SUFFIXES) if path.is_dir() else [path]
    cameras = []
    for file in files:
        try:
            cameras += _reader_of(file)(file)
        except KeyError as error:
            raise InputError(file, f"not a calibration: a camera has no {error.args[0]}") from error
        except (ValueError, TypeError, AttributeError, ElementTree.ParseError) as error:
            raise InputError(file, f"not a calibration: {error}") from error
    names = {camera.name.lower() for camera in cameras}
    if not 0 < len(names) == len(cameras) <= MAX_CAMERAS:
        raise InputError(path, f"needs 1 to {MAX_CAMERAS} calibrated video cameras, each with its own name")
    for camera in cameras:
        if not re.fullmatch(r"\w[\w .()-]{0,99}", camera.name):  # files are named after it
            raise InputError(path, f"the camera's name {camera.name[:40]!r} is not plain letters and digits")
        values = np.concatenate([camera.matrix.ravel(), camera.translation, camera.distortion])
        sides = np.array([*camera.size, *camera.matrix.diagonal()])
        if not np.isfinite(values).all() or sides.min() <= 0 or max(camera.size) > MAX_SIDE_PX:
            raise InputError(path, f"the camera {camera.name} has an impossible size or focal length")
    return cameras


def _reader_of(file: Path) -> Any:
    if file.suffix.lower() == ".xcp" or "<Cameras" in read_text(file)[:500]:
        return _read_vicon
    return _read_opencv if file.suffix.lower() in OPENCV_SUFFIXES else _read_hml


def _matrix(focal: float, x: float, y: float, aspect: float = 1.0) -> np.ndarray:
    return np.array([[focal, 0, x], [0, focal / aspect, y], [0, 0, 1]])


def _read_vicon(path: Path) -> Iterator[CalibratedCamera]:
    for camera in ElementTree.fromstring(read_text(path)).iterfind("Camera[@ISDV='1']"):
        if not (frames := camera.findall("ControlFrames/*") + camera.findall("KeyFrames/*")):
            continue
        facts = {"PIXEL_ASPECT_RATIO": "1", "VICON_RADIAL": "0 0"} | camera.attrib | frames[0].attrib

        def values(key: str, facts: dict[str, str] = facts) -> list[float]:
            return [number(word, key) for word in facts[key].split() if not word.startswith("Vicon")]

        (focal,), (aspect,), (width, height) = map(
            values, ("FOCAL_LENGTH", "PIXEL_ASPECT_RATIO", "SENSOR_SIZE")
        )
        (x, y), rotation = values("PRINCIPAL_POINT"), Rotation.from_quat(values("ORIENTATION")).as_matrix()
        radial = values("VICON_RADIAL2")[2:] if "VICON_RADIAL2" in facts else values("VICON_RADIAL")
        yield CalibratedCamera(
            facts["DEVICEID"],
            rotation,
            -rotation @ values("POSITION") / 1000,
            _matrix(focal, x, y, aspect or 1),
            (int(width), int(height)),
            _opencv_distortion(radial, focal or 1, np.hypot(width, height) / 2),
        )


def _opencv_distortion(radial: list[float], focal_px: float, reach_px: float) -> np.ndarray:
    """Vicon's polynomial takes distorted pixels to ideal ones, so its inverse is fitted."""
    seen = np.linspace(0, reach_px, 50)[1:]
    growth = np.polynomial.polynomial.polyval(seen**2, [1, *radial])
    powers = (seen * growth / focal_px)[:, None] ** [2, 4, 6]
    k1, k2, k3 = np.linalg.lstsq(powers, 1 / growth - 1)[0]
    return np.array([k1, k2, 0, 0, k3])


def _read_hml(path: Path) -> Iterator[CalibratedCamera]:
    table = read_text_table(path)
    header = next(
        (names for names in table.headings if any(name.startswith("cam_x") for name in names)), None
    )
    if header is None:
        raise ValueError("no header names cam_x, so it holds no camera's pose")
    keys = [re.split(r"\s*[\[(]", name)[0] for name in header]
    scales = [
        meters_per_unit(header[keys.index(key)]) if key in keys else 1 for key in ("cam_x", "cam_y", "cam_z")
    ]
    if None in scales:
        raise ValueError("the header gives no unit, as in cam_x[mm] or cam_x[m]")

    def parse(cells: list[str]) -> CalibratedCamera:
        row = {key: cell for key, cell in zip(keys, cells, strict=False) if cell}

        def values(*wanted: str) -> list[float]:
            return [number(row[key], key) for key in wanted]

        width, height = values("width", "height") if "width" in row else 2 * np.array(values("cx", "cy"))
        x, y = values("cx", "cy") if "cx" in row else (width / 2, height / 2)
        (focal,) = (
            values("focal_length")
            if "focal_length" in row
            else width / 2 / np.tan(np.radians(values("fov")) / 2)
        )
        return CalibratedCamera(
            re.sub(r"^(\d+)[.,]0$", r"\1", row["cam_name"]),  # as a device's number is saved by pandas
            Rotation.from_rotvec(values("cam_or_x", "cam_or_y", "cam_or_z")).as_matrix(),
            np.array(values("cam_x", "cam_y", "cam_z")) * scales,
            _matrix(focal, x, y),
            (round(width), round(height)),
            np.array([number(row.get(f"coeff_{place}", "0"), "coefficient") for place in range(1, 6)]),
            distortion_is_doubtful=True,
            frame_rate=values("fps")[0] if "fps" in row else None,
        )

    return table.parse(parse, ",".join(keys))


def _read_opencv(path: Path) -> Iterator[CalibratedCamera]:
    """One camera, named as the file is, or a map of names to cameras."""
    if len(text := read_text(path)) > MAX_OPENCV_CHARACTERS:
        raise ValueError(f"it has over {MAX_OPENCV_CHARACTERS:,} characters")
    try:
        storage = cv2.FileStorage(text.lstrip(), cv2.FILE_STORAGE_READ | cv2.FILE_STORAGE_MEMORY)
        content = _plain(storage.root())
    except (cv2.error, SystemError, RecursionError) as error:
        raise ValueError("OpenCV's FileStorage cannot read it") from error
    groups = {key: value for key, value in content.items() if isinstance(value, dict)}
    for name, entry in (groups or {path.stem: content}).items():
        entry = {key.lower(): value for key, value in entry.items()}
        parts = {
            part: np.array(next((entry[key] for key in keys if key in entry), []), float)
            for part, keys in OPENCV_KEYS.items()
        }
        if missing := [
            OPENCV_KEYS[part][0] for part, value in parts.items() if not value.size and part != "distortion"
        ]:
            raise KeyError(missing[0])
        turn, shift = parts["rotation"], parts["translation"].reshape(3)
        scale = meters_per_unit(f"[{entry.get('unit', 'm')}]")
        if scale is None or ("unit" not in entry and np.linalg.norm(shift) > MAX_METERS):
            raise ValueError('the unit of its translation is unclear; add unit: "mm" or unit: "m"')
        if parts["distortion"].size not in (0, 4, 5, 8, 12, 14):
            raise ValueError(f"it has {parts['distortion'].size} distortion coefficients")
        yield CalibratedCamera(
            str(entry.get("name", name)),
            (
                Rotation.from_rotvec(turn.ravel())
                if turn.size == 3
                else Rotation.from_matrix(turn.reshape(3, 3))
            ).as_matrix(),
            shift * scale,
            parts["matrix"].reshape(3, 3),
            (int(number(entry["image_width"], "width")), int(number(entry["image_height"], "height"))),
            parts["distortion"].ravel() if parts["distortion"].size else np.zeros(5),
            frame_rate=number(entry["fps"], "fps") if "fps" in entry else None,
        )


def _plain(node: cv2.FileNode) -> Any:
    if node.isMap():
        keys = node.keys()
        return node.mat() if "dt" in keys else {key: _plain(node.getNode(key)) for key in keys}
    if node.isSeq():
        return [_plain(node.at(place)) for place in range(node.size())]
    return node.string() if node.isString() else node.real()


def write_cameras(cameras: Sequence[CalibratedCamera], path: Path) -> None:
    """As OpenCV's YAML."""
    storage = cv2.FileStorage(".yml", cv2.FILE_STORAGE_WRITE | cv2.FILE_STORAGE_MEMORY)
    for place, camera in enumerate(cameras, start=1):
        storage.startWriteStruct(f"{CAMERAS_MARK}_{place}", cv2.FILE_NODE_MAP)
        entry: dict[str, Any] = {"name": camera.name, "unit": "m", "camera_matrix": camera.matrix}
        entry |= {"distortion_coefficients": camera.distortion, "R": camera.rotation, "T": camera.translation}
        entry |= {"image_width": camera.size[0], "image_height": camera.size[1]}
        for key, value in (entry | ({"fps": camera.frame_rate} if camera.frame_rate else {})).items():
            storage.write(key, np.atleast_2d(value) if isinstance(value, np.ndarray) else value)
        storage.endWriteStruct()
    with replacing(path) as scratch:
        scratch.write_text(storage.releaseAndGetString(), encoding="utf-8")
