"""The ONNX model, and the labels that it marks in one sentence."""

import hashlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from guard.reader.pieces import Piece, Vocabulary
from guard.result import CATEGORIES, Category

WEIGHTS, VOCABULARY = "reader.onnx", "vocabulary.txt"
THRESHOLD = 0.9
# Attention costs the square of the length, and the model was trained on single sentences.
_WINDOW, _OVERLAP = 80, 16
_REMEMBERED = 2_000


class Mark(NamedTuple):
    start: int
    end: int
    category: Category
    confidence: float


def shipped_folder() -> Path:
    """Inside the package in a wheel, and under rules/ in a checkout."""
    package = Path(__file__).resolve().parent
    in_wheel = package / "weights"
    return in_wheel if in_wheel.is_dir() else package.parents[1] / "rules" / "reader" / "weights"


@cache
def version_of(folder: Path) -> str:
    """A hash of all that decides what is marked. It takes no loading."""
    with (folder / WEIGHTS).open("rb") as file:
        digest = hashlib.file_digest(file, "sha256")
    digest.update(f"{(folder / VOCABULARY).read_text('utf-8')}{THRESHOLD}".encode())
    return digest.hexdigest()[:12]


class Reader:
    """Slow to make, so keep one. Threads may share it."""

    def __init__(self, folder: Path, threshold: float = THRESHOLD) -> None:
        import onnxruntime

        self.version = version_of(folder)
        self._threshold = threshold
        self._vocabulary = Vocabulary((folder / VOCABULARY).read_text("utf-8").split("\n"))
        options = onnxruntime.SessionOptions()
        # All the work stays on the calling thread, where its CPU time can be counted.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False
        providers = ["CPUExecutionProvider"]
        self._session = onnxruntime.InferenceSession(folder / WEIGHTS, options, providers)
        # Most sentences are read as written and again as delivered. Only fingerprints are kept.
        self._remembered: dict[int, tuple[Mark, ...]] = {}

    def marks(self, text: str) -> tuple[Mark, ...]:
        """Each run of words that reads as a label."""
        marks = self._remembered.get(hash(text))
        if marks is None:
            if len(self._remembered) >= _REMEMBERED:
                self._remembered.clear()
            marks = self._remembered[hash(text)] = self._mark(text)
        return marks

    def _mark(self, text: str) -> tuple[Mark, ...]:
        pieces = self._vocabulary.split(text)
        marks: list[Mark] = []
        for piece, chances in zip(pieces, self._chances(pieces), strict=True):
            confidence = 1 - chances[0]
            if confidence < self._threshold:
                continue
            category = CATEGORIES[chances.index(max(chances[1:]), 1) - 1]
            mark = Mark(piece.start, piece.end, category, confidence)
            if marks and not text[marks[-1].end : piece.start].strip():
                last = marks.pop()
                surer = max(last, mark, key=lambda each: each.confidence)
                mark = surer._replace(start=last.start, end=piece.end)
            marks.append(mark)
        return tuple(marks)

    def _chances(self, pieces: list[Piece]) -> Iterator[list[float]]:
        """Of no label and of each category, for each piece."""
        import numpy as np

        for start in range(0, len(pieces), _WINDOW):
            low = max(0, start - _OVERLAP)
            ids, capitals = self._vocabulary.inputs(pieces[low : start + _WINDOW + _OVERLAP])
            inputs = {"ids": np.array([ids], np.int64), "capitals": np.array([capitals], np.int64)}
            [[logs]] = self._session.run(None, inputs)
            yield from np.exp(logs[1 + start - low : -1][:_WINDOW]).tolist()
