# Generated from shared/runtime/search/meaning_model.py by `nox -s vendor`. Do not edit.
"""The default sentence model: ``meaning_model.py FOLDER`` downloads it and makes it ready to run.

Its makers' weights are 32-bit. They are checked against their hashes, rounded to a byte each, and written as
an ONNX graph. It runs in a process of its own, and imports nothing from its package.
"""

import hashlib
import shutil
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

NAME = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
HASHES = {
    "model.safetensors": "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    "sentencepiece.bpe.model": "cfc8146abe2a0488e9e2a0c56de7952f7c11ab059eca145a0a727afce0db2865",
}
MEGABYTES = 476
_LAYERS, _HEADS, _WIDTH = 12, 12, 384
_CONTRIBUTED = ("DynamicQuantizeMatMul", "Gelu")


class Graph:
    """A BERT encoder for one text at a time, so it needs no padding and no mask."""

    def __init__(self, weights: Any) -> None:
        self._onnx, self._numpy = import_module("onnx"), import_module("numpy")
        self._weight = weights.get_tensor
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def save(self, path: Path) -> None:
        onnx, state = self._onnx, self._embeddings()
        for layer in range(_LAYERS):
            state = self._layer(state, f"encoder.layer.{layer}")
        describe = onnx.helper.make_tensor_value_info
        ids = describe("input_ids", onnx.TensorProto.INT64, [1, "tokens"])
        result = describe(state, onnx.TensorProto.FLOAT, [1, "tokens", _WIDTH])
        graph = onnx.helper.make_graph(self._nodes, "encoder", [ids], [result], self._constants)
        operators = [onnx.helper.make_opsetid("", 17), onnx.helper.make_opsetid("com.microsoft", 1)]
        model = onnx.helper.make_model(graph, opset_imports=operators, ir_version=8)
        # Weights in a file apart are mapped, so the words of unused languages take no memory.
        onnx.save(model, path, save_as_external_data=True, location="weights.bin", size_threshold=1 << 20)

    def _embeddings(self) -> str:
        table, scales = self._rounded(self._weight("embeddings.word_embeddings.weight"), 127)
        looked_up = self._add(
            "Cast", self._add("Gather", table, "input_ids"), to=self._onnx.TensorProto.FLOAT
        )
        words = self._add("Mul", looked_up, self._add("Gather", scales, "input_ids"))
        places = self._weight("embeddings.position_embeddings.weight")
        places = places + self._weight("embeddings.token_type_embeddings.weight")[0]
        used = self._add("Slice", places, self._numpy.array([0]), self._add("Shape", "input_ids", start=1))
        return self._normed(words, used, "embeddings")

    def _layer(self, state: str, name: str) -> str:
        numpy, size = self._numpy, _WIDTH // _HEADS

        def heads(part: str, order: list[int]) -> str:
            whole = self._dense(state, f"{name}.attention.self.{part}")
            return self._add(
                "Transpose", self._add("Reshape", whole, numpy.array([-1, _HEADS, size])), perm=order
            )

        scores = self._add("MatMul", heads("query", [1, 0, 2]), heads("key", [1, 2, 0]))
        shares = self._add("Softmax", self._add("Mul", scores, numpy.array(size**-0.5, "float32")))
        mixed = self._add("Transpose", self._add("MatMul", shares, heads("value", [1, 0, 2])), perm=[1, 0, 2])
        joined = self._add("Reshape", mixed, numpy.array([1, -1, _WIDTH]))
        attended = self._dense(joined, f"{name}.attention.output.dense")
        state = self._normed(state, attended, f"{name}.attention.output")
        wide = self._add("Gelu", self._dense(state, f"{name}.intermediate.dense"))
        return self._normed(state, self._dense(wide, f"{name}.output.dense"), f"{name}.output")

    def _dense(self, state: str, name: str) -> str:
        # Seven bits, because processors without VNNI overflow on eight.
        matrix, scales = self._rounded(self._weight(f"{name}.weight"), 63)
        bias = self._weight(f"{name}.bias")
        return self._add("DynamicQuantizeMatMul", state, matrix.T, scales[:, 0], "", bias)

    def _normed(self, one: str, other: str, name: str) -> str:
        scale, bias = (self._weight(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        return self._add("LayerNormalization", self._add("Add", one, other), scale, bias, epsilon=1e-12)

    def _rounded(self, rows: Any, highest: int) -> tuple[Any, Any]:
        scales = self._numpy.maximum(rows.max(1), -rows.min(1))[:, None] / highest + 1e-12
        rows /= scales
        return rows.round(out=rows).astype("int8"), scales

    def _add(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        domain, result = "com.microsoft" if operator in _CONTRIBUTED else "", f"step{len(self._nodes)}"
        self._nodes.append(
            self._onnx.helper.make_node(operator, names, [result], domain=domain, **attributes)
        )
        return result

    def _constant(self, array: Any) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(self._onnx.numpy_helper.from_array(array, name))
        return name


def prepare(folder: Path) -> None:
    """``model.onnx`` appears last, so a folder that has it is whole. A download that was cut is resumed."""
    downloads = folder / "downloads"
    for name, expected in HASHES.items():
        import_module("huggingface_hub").hf_hub_download(NAME, name, revision=REVISION, local_dir=downloads)
        with (downloads / name).open("rb") as file:
            found = hashlib.file_digest(file, "sha256").hexdigest()
        if found != expected:
            shutil.rmtree(downloads)
            raise ValueError(f"{name} is not the file that was tested: its hash differs")
    (folder / "weights.bin").unlink(missing_ok=True)
    with import_module("safetensors").safe_open(downloads / "model.safetensors", "np") as weights:
        Graph(weights).save(folder / "draft.onnx")
    shutil.copy(downloads / "sentencepiece.bpe.model", folder)
    (folder / "draft.onnx").replace(folder / "model.onnx")
    shutil.rmtree(downloads)


if __name__ == "__main__":
    try:
        prepare(Path(sys.argv[1]))
    except Exception as error:
        sys.exit(f"{type(error).__name__}: {error}")
