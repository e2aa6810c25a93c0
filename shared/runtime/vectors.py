"""The items' vectors: kept in the index at a byte for each dimension, and compared in memory."""

import sqlite3
import threading
from collections.abc import Iterable, Sequence
from typing import Any, Protocol, TypeAlias

Array: TypeAlias = Any
"""An array of numpy's, which is imported only once meaning is on."""
_BLOCK = 2048


class Embedder(Protocol):
    @property
    def model(self) -> str:
        """What tells this model's vectors from another's, or "" while meaning is off."""

    def of_query(self, text: str, patience: float) -> Array | None:
        """The vector of a query, or None if it is not ready within ``patience`` seconds."""

    def of_texts(self, texts: Sequence[str]) -> Array: ...


def packed(vector: Array) -> bytes:
    return bytes((vector * (127 / (abs(vector).max() or 1))).round().astype("int8").tobytes())


class Vectors:
    """A copy in memory, which reads only what the index has gained since the last query."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._edition: int | None = None
        self._serial = 0
        self._blocks: list[tuple[Array, Array, Array]] = []

    def compare(self, db: sqlite3.Connection, query: Array) -> "Similarities | None":
        import numpy

        with self._lock:
            self._catch_up(db)
            blocks = list(self._blocks)
        if not blocks:
            return None
        # einsum uses this thread alone, where a matrix product would wake a pool of them.
        values = [numpy.einsum("ij,j->i", block.astype("float32"), query) / size for _, block, size in blocks]
        return Similarities(numpy.concatenate([rows for rows, _, _ in blocks]), numpy.concatenate(values))

    def _catch_up(self, db: sqlite3.Connection) -> None:
        import numpy

        (edition,) = db.execute("SELECT edition FROM state").fetchone()
        if edition != self._edition:
            self._edition, self._serial, self._blocks = edition, 0, []
        new = db.execute("SELECT serial, id, vector FROM vectors WHERE serial > ?", (self._serial,))
        while found := new.fetchmany(_BLOCK):
            serials, rows, vectors = zip(*found, strict=True)
            matrix = numpy.frombuffer(b"".join(vectors), "int8").reshape(len(rows), -1)
            block = (numpy.array(rows), matrix, numpy.linalg.norm(matrix.astype("float32"), axis=1) + 1e-9)
            if self._blocks and len(self._blocks[-1][0]) + len(rows) <= _BLOCK:
                ids, matrix, sizes = map(numpy.concatenate, zip(self._blocks.pop(), block, strict=True))
                block = (ids, matrix, sizes)
            self._blocks.append(block)
            self._serial = serials[-1]


class Similarities:
    """The cosine between one query and every item."""

    def __init__(self, rows: Array, values: Array) -> None:
        self._rows, self._values = rows, values

    def nearest(self, count: int, among: Sequence[int] | None) -> list[int]:
        import numpy

        kept = slice(None) if among is None else numpy.isin(self._rows, among)
        rows, values = self._rows[kept], self._values[kept]
        best = rows if len(rows) <= count else rows[values.argpartition(-count)[-count:]]
        return list(best.tolist())

    def of(self, rows: Iterable[int]) -> dict[int, float]:
        import numpy

        kept = numpy.isin(self._rows, list(rows))
        return dict(zip(self._rows[kept].tolist(), self._values[kept].tolist(), strict=True))
