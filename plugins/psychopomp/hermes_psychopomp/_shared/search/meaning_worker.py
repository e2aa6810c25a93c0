# Generated from shared/runtime/search/meaning_worker.py by `nox -s vendor`. Do not edit.
"""The sentence model's own process, which keeps its libraries, memory and work out of Hermes's.

``serve MODEL_FOLDER`` answers requests on its standard input until that closes, and never uses the network.
``download NAME MODEL_FOLDER`` fetches a model from the hub. This file imports nothing from its package.
"""

import json
import marshal
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any, TypeAlias

Array: TypeAlias = Any
WEIGHTS = ("onnx/model.onnx", "model.onnx", "onnx/model_quantized.onnx", "model_quantized.onnx")
"""Where a model's folder may have its weights, in order of preference."""
_UNPADDED = {
    "padding": None,
    "truncation": {"direction": "Right", "max_length": 256, "strategy": "LongestFirst", "stride": 0},
}
_BLOCK = 1024


def weights_in(folder: Path) -> Path | None:
    return next((folder / name for name in WEIGHTS if (folder / name).is_file()), None)


class Server:
    """Each public method is a request. A vector travels, and is kept, as a byte for each dimension."""

    def __init__(self, folder: Path) -> None:
        self._numpy = import_module("numpy")
        runtime = import_module("onnxruntime")
        runtime.disable_telemetry_events()
        options = runtime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        self._session = runtime.InferenceSession(str(weights_in(folder)), options, ["CPUExecutionProvider"])
        recipe = json.loads((folder / "tokenizer.json").read_bytes()) | _UNPADDED
        tokenizer = import_module("tokenizers").Tokenizer.from_str(json.dumps(recipe))
        self._tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer  # Since 1.0.
        pooling = folder / "1_Pooling/config.json"
        self._is_first_token = pooling.exists() and json.loads(pooling.read_bytes()).get(
            "pooling_mode_cls_token"
        )
        self._collections: dict[str, list[tuple[Array, Array, Array]]] = {}

    def embed(self, texts: Sequence[str]) -> list[bytes]:
        return [self._vector(text).tobytes() for text in texts]

    def hold(self, collection: str, rows: Sequence[int], vectors: bytes, is_first: bool) -> None:
        numpy = self._numpy
        if is_first:
            self._collections[collection] = []
        blocks = self._collections[collection]
        if not rows:
            return
        ids, matrix = numpy.array(rows), numpy.frombuffer(vectors, "int8").reshape(len(rows), -1)
        if blocks and len(blocks[-1][0]) < _BLOCK:
            earlier_ids, earlier, _ = blocks.pop()
            ids, matrix = numpy.concatenate([earlier_ids, ids]), numpy.concatenate([earlier, matrix])
        for start in range(0, len(ids), _BLOCK):
            block = matrix[start : start + _BLOCK]
            sizes = numpy.linalg.norm(block.astype("float32"), axis=1) + 1e-9
            blocks.append((ids[start : start + _BLOCK], block, sizes))

    def nearest(
        self, collection: str, text: str, count: int, among: Sequence[int] | None
    ) -> tuple[bytes, list[int]]:
        """The text's vector, and the rows that are most like it, the likest first."""
        numpy, vector, blocks = self._numpy, self._vector(text), self._collections[collection]
        if not blocks:
            return vector.tobytes(), []
        query = vector.astype("float32")
        rows = numpy.concatenate([ids for ids, _, _ in blocks])
        values = numpy.concatenate([block.astype("float32") @ query / sizes for _, block, sizes in blocks])
        if among is not None:
            kept = numpy.isin(rows, among)
            rows, values = rows[kept], values[kept]
        if len(rows) > count:
            kept = values.argpartition(-count)[-count:]
            rows, values = rows[kept], values[kept]
        return vector.tobytes(), rows[(-values).argsort()].tolist()

    def _vector(self, text: str) -> Array:
        """One text at a time: on one core, padding a batch costs more than batching saves."""
        ids = self._numpy.array([self._tokenizer.encode(text).ids], "int64")
        known = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        tokens = self._session.run(None, {i.name: known[i.name] for i in self._session.get_inputs()})[0][0]
        vector = tokens if tokens.ndim == 1 else tokens[0] if self._is_first_token else tokens.mean(axis=0)
        return (vector * (127 / (abs(vector).max() or 1))).round().astype("int8")


def serve(folder: str) -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not be taken for an answer.
    server = Server(Path(folder))
    server.embed(["A model that cannot answer fails here, at once."])
    while size := int.from_bytes(sys.stdin.buffer.read(4)):
        request, arguments = marshal.loads(sys.stdin.buffer.read(size))
        answers.write(framed(getattr(server, request)(*arguments)))
        answers.flush()


def framed(message: Any) -> bytes:
    body = marshal.dumps(message)
    return len(body).to_bytes(4) + body


def download(name: str, folder: str) -> None:
    try:
        for file in ("tokenizer.json", WEIGHTS[0]):
            import_module("huggingface_hub").hf_hub_download(name, file, local_dir=folder)
    except Exception as error:
        sys.exit(f"{type(error).__name__}: {error}")


if __name__ == "__main__":
    (serve if sys.argv[1] == "serve" else download)(*sys.argv[2:])
