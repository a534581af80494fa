"""Where one video's results lie in the output folder."""

from motiondet.results.tables import CANDIDATES_FOLDER
from motiondet.video.finding import ANNOTATED_SUFFIX, CLIPS_SUFFIX


class Layout:
    def __init__(self, name: str) -> None:
        self.table = f"{name}.csv"
        self.candidates = f"{CANDIDATES_FOLDER}/{name}.csv"
        self.record = f"{name}.json"
        self.annotated = f"{name}{ANNOTATED_SUFFIX}"
        self.clips = f"{name}{CLIPS_SUFFIX}"

    def clip(self, track: int) -> str:
        return f"{self.clips}/{track}.mp4"

    def thumbnail(self, track: int) -> str:
        return f"{self.clips}/{track}.jpg"
