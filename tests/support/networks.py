"""Tiny ONNX models with seeded random weights. Each function returns the bytes of a file."""

import sys
from pathlib import Path

import numpy as np
import pytest
from support.program import BUILD

sys.path.append(str(Path(__file__).resolve().parents[2] / "data"))
from onnx_writer import FLOAT, UINT8, Graph, field  # noqa: E402

MODULE = BUILD / "src/modules/onnx/fieldmark-onnx.so"
needs_runtime = pytest.mark.skipif(not MODULE.exists(), reason="needs ONNX Runtime, which tests/run gets")


class Builder(Graph):
    def __init__(self, seed=0):
        super().__init__()
        self.random = np.random.default_rng(seed)

    def weights(self, *shape, fan_in):
        return self.floats(shape, self.random.normal(size=shape).ravel() * (2 / fan_in) ** 0.5)

    def picture(self, bands=3, size=("height", "width"), batch="batch", channels_last=False, uint8=False):
        """Declares the input, and returns it as floats with the bands first."""
        shape = [batch, *size, bands] if channels_last else [batch, bands, *size]
        x = self.input("picture", shape, UINT8 if uint8 else FLOAT)
        if uint8:
            x = self.node("Div", self.node("Cast", x, to=FLOAT), self.floats([], [255]))
        return self.node("Transpose", x, perm=[0, 3, 1, 2]) if channels_last else x

    def convolution(self, x, inputs, outputs, stride):
        kernel = self.weights(outputs, inputs, stride, stride, fan_in=inputs * stride**2)
        return self.node("Relu", self.node("Conv", x, kernel, strides=[stride, stride]))

    def dense(self, x, inputs, outputs):
        return self.node("MatMul", x, self.weights(inputs, outputs, fan_in=inputs))


def convolutional(bands=3, outputs="vector", seed=0, metadata=None, **picture):
    """Four residual stages of 5, 6, 7 and 8 channels, each of stride 2, and 10 logits. `outputs` is
    "vector" for the logits, or "maps" for the stages. `picture` goes to Builder.picture."""
    graph = Builder(seed)
    x, channels = graph.picture(bands, **picture), bands
    for stage in range(4):
        x, channels = graph.convolution(x, channels, 5 + stage, 2), 5 + stage
        x = graph.node("Add", x, graph.convolution(x, channels, channels, 1))
        if outputs == "maps":
            y = graph.node("Transpose", x, perm=[0, 2, 3, 1]) if picture.get("channels_last") else x
            graph.output(f"stage{stage}", y, [f"{axis}{stage}" for axis in "abcd"])
    if outputs == "vector":
        pooled = graph.node("Flatten", graph.node("GlobalAveragePool", x))
        graph.output("logits", graph.dense(pooled, channels, 10), ["batch", 10])
    return graph.model(**metadata or {})


def transformer(leading_tokens=1, fixed_positions=False, seed=0):
    """Patches of 14 pixels, 12 channels, and eight residual blocks. With `fixed_positions` it says
    that it takes any size, and takes only 224."""
    graph = Builder(seed)
    x = graph.convolution(graph.picture(batch=1), 3, 12, 14)
    x = graph.node("Transpose", graph.node("Reshape", x, graph.integers(1, 12, -1)), perm=[0, 2, 1])
    if fixed_positions:
        x = graph.node("Add", x, graph.weights(1, 256, 12, fan_in=100))
    if leading_tokens:
        x = graph.node("Concat", graph.weights(1, leading_tokens, 12, fan_in=1), x, axis=1)
    for _ in range(8):
        x = graph.node("Add", x, graph.node("Tanh", graph.dense(x, 12, 12)))
    graph.output("tokens", x, [1, "tokens", 12])
    return graph.model()


def one_step(step, shape=(1, 3, 8, 8), element=FLOAT, output=FLOAT):
    """The model whose output is step(graph, input)."""
    graph = Builder()
    result = step(graph, graph.input("picture", shape, element))
    graph.fields.append(field(12, field(1, result) + field(2, field(1, field(1, output)))))
    return graph.model()


def external_tensor(graph, location):
    """A float that is to be read from another file."""
    tensor = field(1, 1) + field(2, FLOAT) + field(8, "outside") + field(14, 1)
    graph.fields.append(field(5, tensor + field(13, field(1, "location") + field(2, location))))
    return "outside"
