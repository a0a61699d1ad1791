"""dinov2.py WEIGHTS.safetensors MODEL.onnx

Converts DINOv2-small (Oquab et al. 2023, Apache 2.0) from its publisher's weights to ONNX. The
model takes one picture whose sides are multiples of 14, and gives the tokens after every third
block. Its matrices are stored as 8-bit integers, which halves the time per picture."""

import json
import struct
import sys
from collections.abc import Sequence
from pathlib import Path

from onnx_writer import INT8, Graph

CHANNELS, HEADS, BLOCKS, PATCH = 384, 6, 12, 14
TRAINED_GRID = 37  # position embeddings along a side
OUTPUT_BLOCKS = (3, 6, 9, 12)
# Not 127: x86 processors without VNNI add pairs of products in 16 bits, which would saturate.
LARGEST_WEIGHT = 64


class Converter:
    def __init__(self, safetensors: bytes) -> None:
        start = 8 + int.from_bytes(safetensors[:8], "little")
        self.index = json.loads(safetensors[8:start])
        self.data = memoryview(safetensors)[start:]
        self.graph = Graph()

    def values(self, name: str) -> Sequence[float]:
        begin, end = self.index[name]["data_offsets"]
        return struct.unpack(f"<{(end - begin) // 4}f", self.data[begin:end])

    def parameters(self, layer: str) -> list[str]:
        names = f"{layer}.weight", f"{layer}.bias"
        return [self.graph.floats(self.index[name]["shape"], self.values(name)) for name in names]

    def norm(self, x: str, layer: str) -> str:
        return self.graph.node("LayerNormalization", x, *self.parameters(layer), epsilon=1e-6)

    def linear(self, x: str, layer: str, layer_scale: str | None = None) -> str:
        """Each output has its own quantisation step, into which LayerScale's gain is folded."""
        outputs, inputs = self.index[f"{layer}.weight"]["shape"]
        weights = self.values(f"{layer}.weight")
        gains = self.values(f"{layer_scale}.lambda1") if layer_scale else [1.0] * outputs
        transposed, steps = bytearray(inputs * outputs), []
        for output in range(outputs):
            row = weights[output * inputs : (output + 1) * inputs]
            step = max(max(row), -min(row)) / LARGEST_WEIGHT
            transposed[output::outputs] = struct.pack(f"{inputs}b", *[round(weight / step) for weight in row])
            steps.append(step * gains[output])
        biases = [bias * gain for bias, gain in zip(self.values(f"{layer}.bias"), gains)]
        return self.graph.node(
            "com.microsoft.DynamicQuantizeMatMul",
            x,
            self.graph.constant(INT8, [inputs, outputs], bytes(transposed)),
            self.graph.floats([outputs], steps),
            "",  # no zero point
            self.graph.floats([outputs], biases),
        )

    def embed(self, picture: str) -> str:
        """The class token, then a token per patch, each with its position embedding."""
        graph, node = self.graph, self.graph.node
        positions = self.values("embeddings.position_embeddings")
        planes = [value for channel in range(CHANNELS) for value in positions[CHANNELS + channel :: CHANNELS]]
        trained = graph.floats([1, CHANNELS, TRAINED_GRID, TRAINED_GRID], planes)
        first = [value + position for value, position in zip(self.values("embeddings.cls_token"), positions)]

        x = node("Conv", picture, *self.parameters("embeddings.patch_embeddings.projection"), strides=[PATCH, PATCH])
        x = node("Add", x, node("Resize", trained, "", "", node("Shape", x), mode="cubic"))
        x = node("Transpose", node("Reshape", x, graph.integers(1, CHANNELS, -1)), perm=[0, 2, 1])
        return node("Concat", graph.floats([1, 1, CHANNELS], first), x, axis=1)

    def block(self, x: str, name: str) -> str:
        node = self.graph.node
        y = self.norm(x, f"{name}.norm1")
        parts = [self.linear(y, f"{name}.attention.attention.{part}") for part in ("query", "key", "value")]
        y = node("com.microsoft.MultiHeadAttention", *parts, num_heads=HEADS)
        x = node("Add", x, self.linear(y, f"{name}.attention.output.dense", f"{name}.layer_scale1"))
        y = node("com.microsoft.Gelu", self.linear(self.norm(x, f"{name}.norm2"), f"{name}.mlp.fc1"))
        return node("Add", x, self.linear(y, f"{name}.mlp.fc2", f"{name}.layer_scale2"))

    def model(self) -> bytes:
        x = self.embed(self.graph.input("picture", [1, 3, "height", "width"]))
        for number in range(1, BLOCKS + 1):
            x = self.block(x, f"encoder.layer.{number - 1}")
            if number in OUTPUT_BLOCKS:
                self.graph.output(f"block{number}", self.norm(x, "layernorm"), [1, "tokens", CHANNELS])
        return self.graph.model(source="facebook/dinov2-small", license="Apache-2.0")


if __name__ == "__main__":
    source, target = map(Path, sys.argv[1:])
    target.write_bytes(Converter(source.read_bytes()).model())
