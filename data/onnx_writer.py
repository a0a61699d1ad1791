"""Writes ONNX models with the standard library alone, so that a model needs nothing installed and
is the same bytes everywhere. The field numbers are those of onnx.proto."""

import struct
from collections.abc import Sequence

FLOAT, UINT8, INT8, INT64 = 1, 2, 3, 7
IR_VERSION, OPSET = 8, 18

Attribute = int | float | str | list[int] | bytes  # bytes are an encoded Graph
Shape = Sequence[int | str]  # a string names a size that is left open


def varint(value: int) -> bytes:
    value %= 1 << 64
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + varint(value >> 7)


def field(number: int, *values: int | float | str | bytes) -> bytes:
    """A Protocol Buffers field, once per value."""
    parts = []
    for value in values:
        if isinstance(value, int):
            parts += [varint(number << 3), varint(value)]
        elif isinstance(value, float):
            parts += [varint(number << 3 | 5), struct.pack("<f", value)]
        else:
            data = value.encode() if isinstance(value, str) else value
            parts += [varint(number << 3 | 2), varint(len(data)), data]
    return b"".join(parts)


def attribute(name: str, value: Attribute) -> bytes:
    if isinstance(value, list):
        return field(1, name) + field(8, *value) + field(20, 7)
    number, kind = {float: (2, 1), int: (3, 2), str: (4, 3), bytes: (6, 5)}[type(value)]
    return field(1, name) + field(number, value) + field(20, kind)


def value_info(name: str, element: int, shape: Shape) -> bytes:
    sizes = (field(2 if isinstance(size, str) else 1, size) for size in shape)
    return field(1, name) + field(2, field(1, field(1, element) + field(2, field(1, *sizes))))


class Graph:
    """Each method that adds a tensor returns its name."""

    def __init__(self) -> None:
        self.fields = [field(2, "network")]

    def input(self, name: str, shape: Shape, element: int = FLOAT) -> str:
        self.fields.append(field(11, value_info(name, element, shape)))
        return name

    def output(self, name: str, tensor: str, shape: Shape, element: int = FLOAT) -> None:
        self.fields.append(field(1, field(1, tensor) + field(2, name) + field(4, "Identity")))
        self.fields.append(field(12, value_info(name, element, shape)))

    def constant(self, element: int, shape: Sequence[int], data: bytes) -> str:
        name = f"c{len(self.fields)}"
        self.fields.append(field(5, field(1, *shape) + field(2, element) + field(8, name) + field(9, data)))
        return name

    def floats(self, shape: Sequence[int], values: Sequence[float]) -> str:
        return self.constant(FLOAT, shape, struct.pack(f"<{len(values)}f", *values))

    def integers(self, *values: int) -> str:
        return self.constant(INT64, [len(values)], struct.pack(f"<{len(values)}q", *values))

    def node(self, operator: str, /, *inputs: str, **attributes: Attribute) -> str:
        """An operator outside the standard is written with its domain: com.microsoft.Gelu."""
        domain, _, name = operator.rpartition(".")
        output = f"t{len(self.fields)}"
        settings = field(5, *(attribute(key, value) for key, value in attributes.items()))
        node = field(1, *inputs) + field(2, output) + field(4, name) + settings + field(7, domain)
        self.fields.append(field(1, node))
        return output

    def encode(self) -> bytes:
        return b"".join(self.fields)

    def model(self, **metadata: str) -> bytes:
        opsets = field(8, field(2, OPSET), field(1, "com.microsoft") + field(2, 1))
        properties = field(14, *(field(1, key) + field(2, value) for key, value in metadata.items()))
        return field(1, IR_VERSION) + field(7, self.encode()) + opsets + properties
