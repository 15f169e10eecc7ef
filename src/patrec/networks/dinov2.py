"""DINOv2 (Oquab et al. 2024), a vision transformer, as an ONNX graph made from its weights."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import cv2
import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

from patrec.arrays import Array, Matrix

# Without VNNI, x86 adds two products of a byte and a weight in 16 bits, and clamps the sum.
# 2 × 255 × 64 still fits, so weights within this bound give the same sums on every processor.
LARGEST_WEIGHT = 64
_RUNTIME = "com.microsoft"


@dataclass
class _Graph:
    """Each step adds nodes, and returns the name of its result."""

    config: Mapping[str, Any]
    weights: Mapping[str, Array]
    quantised: bool
    nodes: list[NodeProto] = field(default_factory=list)
    constants: list[TensorProto] = field(default_factory=list)

    def add(self, operator: str, *inputs: str | Array, **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        result = f"{operator}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [result], **attributes))
        return result

    def tokens(self, pixels: str, size: int) -> str:
        """The class token, any registers, and a token for each patch."""
        kernels, biases = self._layer("embeddings.patch_embeddings.projection")
        width, patch = len(kernels), kernels.shape[-1]
        side, positions = size // patch, self.weights["embeddings.position_embeddings"][0]
        x = self.add("Conv", pixels, kernels, biases, strides=[patch, patch])
        x = self.add("Transpose", self.add("Reshape", x, np.array([1, width, -1])), perm=[0, 2, 1])
        x = self.add("Add", x, _resampled(positions[1:], side))
        return self.add("Concat", self.weights["embeddings.cls_token"] + positions[0], x, axis=1)

    def block(self, x: str, name: str) -> str:
        parts = [self._layer(f"{name}.attention.attention.{p}") for p in ("query", "key", "value")]
        y = self.linear(self.norm(x, f"{name}.norm1"), *map(np.concatenate, zip(*parts)))
        width = self.config["hidden_size"]
        thirds = [
            self.add("Slice", y, *np.array([[at * width], [(at + 1) * width], [2]]))
            for at in range(3)
        ]
        heads = self.config["num_attention_heads"]
        y = self.add("MultiHeadAttention", *thirds, num_heads=heads, domain=_RUNTIME)
        y = self.linear(y, *self._gained(f"{name}.attention.output.dense", f"{name}.layer_scale1"))
        x = self.add("Add", x, y)
        y = self.linear(self.norm(x, f"{name}.norm2"), *self._layer(f"{name}.mlp.fc1"))
        last = self._gained(f"{name}.mlp.fc2", f"{name}.layer_scale2")
        return self.add("Add", x, self.evened_linear(self.add("Gelu", y), *last))

    def evened_linear(self, x: str, weights: Matrix, biases: Array) -> str:
        """All tokens share one 8-bit range, and a few grow so large that the others would vanish.

        So each is divided by its own peak before the product, and multiplied by it afterwards.
        """
        if not self.quantised:
            return self.linear(x, weights, biases)
        peaks = self.add("Max", self.add("ReduceMax", x, np.array([2])), np.ones(1, np.float32))
        evened = self.add("Mul", x, self.add("Reciprocal", peaks))
        y = self.linear(evened, weights, np.zeros_like(biases))
        return self.add("Add", self.add("Mul", y, peaks), biases)

    def norm(self, x: str, name: str) -> str:
        epsilon = self.config["layer_norm_eps"]
        return self.add("LayerNormalization", x, *self._layer(name), epsilon=epsilon)

    def linear(self, x: str, weights: Matrix, biases: Array) -> str:
        """`weights` has a row for each output."""
        if not self.quantised:
            return self.add("Add", self.add("MatMul", x, weights.T), biases)
        steps = np.maximum(abs(weights).max(axis=1), 1e-30) / LARGEST_WEIGHT
        levels = np.rint(weights.T / steps).astype(np.int8)
        return self.add("DynamicQuantizeMatMul", x, levels, steps, "", biases, domain=_RUNTIME)

    def _layer(self, name: str) -> tuple[Array, Array]:
        return self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]

    def _gained(self, layer: str, scale: str) -> tuple[Array, Array]:
        (weights, biases), gains = self._layer(layer), self.weights[f"{scale}.lambda1"]
        return weights * gains[:, None], biases * gains

    def _constant(self, values: Array) -> str:
        self.constants.append(numpy_helper.from_array(values, f"constant{len(self.constants)}"))
        return self.constants[-1].name


def dinov2_graph(
    config: Mapping[str, Any],
    weights: Mapping[str, Array],
    size: int,
    blocks: Sequence[int],
    quantised: bool,
) -> bytes:
    """From pixels (1, 3, size, size) to the normalised tokens after each of these blocks."""
    graph = _Graph(config, weights, quantised)
    x, outputs = graph.tokens("pixels", size), []
    for number in range(max(blocks)):
        x = graph.block(x, f"encoder.layer.{number}")
        if number + 1 in blocks:
            outputs.append(graph.norm(x, "layernorm"))
    whole = helper.make_graph(
        graph.nodes,
        "dinov2",
        [helper.make_tensor_value_info("pixels", TensorProto.FLOAT, [1, 3, size, size])],
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
        graph.constants,
    )
    # Saved models hold the graph, so its versions do not follow the library's.
    operators = [helper.make_opsetid("", 20), helper.make_opsetid(_RUNTIME, 1)]
    return helper.make_model(whole, opset_imports=operators, ir_version=9).SerializeToString()


def _resampled(positions: Matrix, side: int) -> Matrix:
    """The codes of a square grid of patches, for a grid of another size."""
    grids = positions.T.reshape(positions.shape[1], round(len(positions) ** 0.5), -1)
    planes = [cv2.resize(grid, (side, side), interpolation=cv2.INTER_CUBIC) for grid in grids]
    return np.reshape(planes, (len(planes), -1)).T
