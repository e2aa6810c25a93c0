# Generated from shared/runtime/search/meaning_worker.py by `nox -s vendor`. Do not edit.
"""The sentence model's own process, which keeps its libraries, memory and work out of Hermes's.

``meaning_worker.py FOLDER [ADDRESS_FILE]`` loads a model and, given a file, writes there where it answers.
That is a local socket or pipe with a key. It never uses the network, and imports nothing from its package.
"""

import json
import marshal
import os
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from multiprocessing import AuthenticationError
from multiprocessing.connection import Listener
from pathlib import Path
from typing import Any, TypeAlias

Array: TypeAlias = Any
PROTOCOL = 1
"""Plugins of different releases share a process only if this is the same."""
WEIGHTS = ("onnx/model.onnx", "model.onnx", "onnx/model_quantized.onnx", "model_quantized.onnx")
"""Where a model's folder may have its weights, in order of preference."""
IDLE_SECONDS, ALONE_SECONDS = 1800.0, 10.0
"""It ends after so long without a request, and after so long without anyone connected."""
_MOST_TOKENS = 256
_UNPADDED = {
    "padding": None,
    "truncation": {"direction": "Right", "max_length": _MOST_TOKENS, "strategy": "LongestFirst", "stride": 0},
}
_COMPARED_EXACTLY = 3000


def weights_in(folder: Path) -> Path | None:
    return next((folder / name for name in WEIGHTS if (folder / name).is_file()), None)


def _tokenizer(folder: Path) -> Callable[[str], list[int]]:
    if not (folder / "tokenizer.json").exists():
        # For the default model's 250,000 pieces, this library takes a fifth of the other's memory.
        pieces = import_module("sentencepiece").SentencePieceProcessor()
        pieces.load_from_serialized_proto((folder / "sentencepiece.bpe.model").read_bytes())
        # XLM-R numbers its pieces one higher, and has 0, 2 and 3 for the start, the end and the unknown.
        return lambda text: [
            0,
            *(piece + 1 if piece else 3 for piece in pieces.encode(text)[:_MOST_TOKENS]),
            2,
        ]
    recipe = json.loads((folder / "tokenizer.json").read_bytes()) | _UNPADDED
    tokenizer = import_module("tokenizers").Tokenizer.from_str(json.dumps(recipe))
    tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer  # Since 1.0.
    return lambda text: list(tokenizer.encode(text).ids)


class Model:
    def __init__(self, folder: Path) -> None:
        self._numpy, runtime = import_module("numpy"), import_module("onnxruntime")
        runtime.disable_telemetry_events()
        options = runtime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        self._session = runtime.InferenceSession(str(weights_in(folder)), options, ["CPUExecutionProvider"])
        self._tokenize = _tokenizer(folder)
        pooling = folder / "1_Pooling/config.json"
        settings = json.loads(pooling.read_bytes()) if pooling.exists() else {}
        self._is_first_token = settings.get("pooling_mode_cls_token")

    def vector(self, text: str) -> Array:
        """One text at a time: on one core, padding a batch costs more than batching saves."""
        ids = self._numpy.array([self._tokenize(text)], "int64")
        known = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        tokens = self._session.run(None, {i.name: known[i.name] for i in self._session.get_inputs()})[0][0]
        vector = tokens if tokens.ndim == 1 else tokens[0] if self._is_first_token else tokens.mean(axis=0)
        return (vector * (127 / (abs(vector).max() or 1))).round().astype("int8")


class Requests:
    """What one connection can ask. It sees only its own vectors, which have a byte for each dimension."""

    def __init__(self, model: Model) -> None:
        self._model, self._numpy = model, import_module("numpy")
        self._collections: dict[str, tuple[bytearray, bytearray, bytearray]] = {}

    def embed(self, texts: Sequence[str]) -> list[bytes]:
        return [self._model.vector(text).tobytes() for text in texts]

    def hold(self, collection: str, rows: Sequence[int], vectors: bytes) -> None:
        """Without rows, it starts the collection anew."""
        if not rows:
            self._collections[collection] = (bytearray(), bytearray(), bytearray())
            return
        ids, matrix, signs = self._collections[collection]
        ids += self._numpy.array(rows, "int64").tobytes()
        matrix += vectors
        signs += self._signs(self._numpy.frombuffer(vectors, "int8").reshape(len(rows), -1)).tobytes()

    def nearest(
        self, collection: str, text: str, count: int, among: Sequence[int] | None
    ) -> tuple[bytes, list[int]]:
        """The text's vector, and the rows that are most like it, the likest first."""
        numpy, vector = self._numpy, self._model.vector(text)
        ids, matrix, signs = self._collections[collection]
        if not len(rows := numpy.frombuffer(ids, "int64")):
            return vector.tobytes(), []
        places = numpy.arange(len(rows)) if among is None else numpy.isin(rows, among).nonzero()[0]
        if among is None and len(rows) > (kept := max(count, _COMPARED_EXACTLY)):
            # Vectors that are alike have mostly the same signs, and those are compared far faster.
            differing = numpy.frombuffer(signs, "uint64").reshape(len(rows), -1) ^ self._signs(vector[None])
            distances = numpy.einsum("ij->i", numpy.bitwise_count(differing).astype("int16"))
            places = distances.argpartition(kept)[:kept]
        block = numpy.frombuffer(matrix, "int8").reshape(len(rows), -1)[places].astype("float32")
        values = block @ vector.astype("float32") / (numpy.einsum("ij,ij->i", block, block) ** 0.5 + 1e-9)
        return vector.tobytes(), rows[places[(-values).argsort()[:count]]].tolist()

    def _signs(self, vectors: Array) -> Array:
        whole_words = self._numpy.pad(vectors > 0, ((0, 0), (0, -vectors.shape[1] % 64)))
        return self._numpy.packbits(whole_words, axis=1).view("uint64")


class Server:
    def __init__(self, model: Model, address_file: Path) -> None:
        self._model, self._address_file = model, address_file
        self._connections: set[object] = set()
        self._used_at = time.monotonic()

    def run(self) -> None:
        key, draft = os.urandom(32), self._address_file.with_suffix(".new")
        with Listener(backlog=16, authkey=key) as listener:
            draft.write_bytes(address := key + os.fsencode(str(listener.address)))
            draft.replace(self._address_file)
            threading.Thread(target=self._accept, args=(listener,), daemon=True).start()
            with suppress(OSError):  # `meaning off` removes the file.
                while self._address_file.read_bytes() == address and not self._is_unwanted():
                    time.sleep(1)

    def _is_unwanted(self) -> bool:
        return time.monotonic() - self._used_at > (IDLE_SECONDS if self._connections else ALONE_SECONDS)

    def _accept(self, listener: Listener) -> None:
        while True:
            with suppress(AuthenticationError, ConnectionError, EOFError):
                threading.Thread(target=self._answer, args=(listener.accept(),), daemon=True).start()

    def _answer(self, connection: Any) -> None:
        requests = Requests(self._model)
        self._connections.add(connection)
        with connection, suppress(Exception):  # The other side takes a closed connection for a failure.
            while True:
                request, arguments = marshal.loads(connection.recv_bytes())
                self._used_at = time.monotonic()
                connection.send_bytes(marshal.dumps(getattr(requests, request)(*arguments), 4))
        self._connections.discard(connection)


def main(folder: str, address_file: str = "") -> None:
    os.umask(0o077)
    model = Model(Path(folder))
    model.vector("A model that cannot answer fails here, at once.")
    if address_file:
        Server(model, Path(address_file)).run()


if __name__ == "__main__":
    main(*sys.argv[1:])
