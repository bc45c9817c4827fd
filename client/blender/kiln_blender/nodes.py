"""Reads a node tree, as far as an input comes down to a factor, an image and a colour attribute."""
import math
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from .basics import Array

RGB = (0, 1, 2)
LUMINANCE = (0.2126, 0.7152, 0.0722)


class Socket(NamedTuple):
    """An input or an output, and the group nodes that lead to its tree."""
    raw: Any
    groups: tuple[Any, ...] = ()

    @property
    def node(self) -> Any:
        return self.raw.node

    def input(self, name: str | int) -> "Socket":
        """Of the same node. A number counts only those that its options show."""
        shown = [raw for raw in self.node.inputs if raw.enabled]
        return Socket(self.node.inputs[name] if isinstance(name, str) else shown[name], self.groups)

    def origin(self) -> "Socket":
        """The output that feeds this input, past reroutes, muted nodes and groups; else the last input."""
        link = next((link for link in self.raw.links if link.is_valid and not link.is_muted), None)
        if not link:
            return self
        node, output = link.from_node, link.from_socket
        if node.mute:
            through = next((inner for inner in node.internal_links if inner.to_socket == output), None)
            passed = Socket(through.from_socket, self.groups).origin() if through else self
            return passed if passed.raw.is_output else self
        if node.type == "REROUTE":
            return Socket(node.inputs[0], self.groups).origin()
        if node.type == "GROUP_INPUT" and self.groups:
            return Socket(_like(output, self.groups[-1].inputs), self.groups[:-1]).origin()
        if node.type == "GROUP" and node.node_tree:
            for end in node.node_tree.nodes:
                if end.type == "GROUP_OUTPUT" and end.is_active_output:
                    return Socket(_like(output, end.inputs), (*self.groups, node)).origin()
        return Socket(output, self.groups)

    @property
    def kind(self) -> str | None:
        """For an origin: the type of its node, or None if nothing is linked."""
        return str(self.node.type) if self.raw.is_output else None

    @property
    def value(self) -> Array:
        """The one that is typed in, as three numbers."""
        return np.resize(np.array(getattr(self.raw, "default_value", 0), float), 4)[:3]


def _like(socket: Any, sockets: Any) -> Any:
    return next(other for other in sockets if other.identifier == socket.identifier)


def surface(owner: Any) -> Socket | None:
    """The shader of a material or a world, if it uses nodes."""
    output = owner.use_nodes and owner.node_tree and owner.node_tree.get_output_node("CYCLES")
    return Socket(output.inputs["Surface"]).origin() if output else None


@dataclass(frozen=True)
class Picture:
    """An image node, and which of its channels go to red, green and blue."""
    output: Socket
    channels: tuple[int, ...] = RGB
    inverted: bool = False


@dataclass(frozen=True)
class Product:
    factor: Array
    picture: Picture | None = None
    colors: str | None = None  # the name of a colour attribute

    @property
    def number(self) -> float:
        return float(np.dot(self.factor, LUMINANCE)) if np.ptp(self.factor) else float(self.factor[0])

    @property
    def is_constant(self) -> bool:
        return not self.picture and self.colors is None


class Reader:
    """Notes what it cannot follow."""

    def __init__(self, owner: Any) -> None:
        self.owner = owner.name
        self.warnings: list[str] = []

    def warn(self, problem: str) -> None:
        self.warnings.append(f"{self.owner}: {problem}")

    def refuse(self, origin: Socket) -> None:
        self.warn(f'Kiln cannot follow the node "{origin.node.label or origin.node.name}"')

    def product(self, socket: Socket) -> Product:
        """What cannot be followed gives the value that the input would have without its link."""
        origin = socket.origin()
        if not (found := self._follow(origin)):
            self.refuse(origin)
        return found or Product(socket.value)

    def _follow(self, origin: Socket) -> Product | None:
        kind, node = origin.kind, origin.node
        if kind in (None, "RGB", "VALUE"):
            return Product(origin.value)
        if kind in ("TEX_IMAGE", "TEX_ENVIRONMENT"):
            return self._image(origin)
        if kind in ("VERTEX_COLOR", "ATTRIBUTE") and origin.raw.name == "Color":
            return Product(np.ones(3), colors=node.attribute_name if kind == "ATTRIBUTE" else node.layer_name)
        if kind == "SEPRGB" or (kind == "SEPARATE_COLOR" and node.mode == "RGB"):
            whole, index = self.product(origin.input(0)), "RGB".index(origin.raw.name[0])
            picture = whole.picture and replace(whole.picture, channels=(whole.picture.channels[index],) * 3)
            return Product(np.full(3, whole.factor[index]), picture)
        if kind == "MATH" and node.operation == "MULTIPLY":
            return _times(self.product(origin.input(0)), self.product(origin.input(1)))
        if kind == "INVERT" and self.is_full(origin.input(0)):
            return _inverse(self.product(origin.input(1)))
        if kind in ("MIX", "MIX_RGB") and node.blend_type == "MULTIPLY" and self.is_full(origin.input(0)):
            return _times(self.product(origin.input(1)), self.product(origin.input(2)))
        return None

    def is_full(self, socket: Socket) -> bool:
        share = self.product(socket)
        return share.is_constant and share.number >= 1

    def _image(self, origin: Socket) -> Product:
        image = origin.node.image
        if not image or not image.size[0]:
            self.warn(f'the image of "{origin.node.name}" is missing')
            return Product(np.array((1.0, 0, 1)))  # as Blender shows it
        if len(image.tiles) > 1:
            self.warn(f'the first UDIM tile of "{image.name}" stands for all')
        return Product(np.ones(3), Picture(origin, (3, 3, 3) if origin.raw.name == "Alpha" else RGB))

    def coordinates(self, picture: Picture) -> tuple[str, Array]:
        """The name of its UV map, and the 3x3 matrix that its Mapping nodes apply to that."""
        matrix, origin = np.eye(3), picture.output.input("Vector").origin()
        while origin.kind == "MAPPING":
            matrix, origin = matrix @ self._mapping(origin), origin.input("Vector").origin()
        if origin.kind == "UVMAP":
            return origin.node.uv_map, matrix
        wanted = "Generated" if picture.output.kind == "TEX_ENVIRONMENT" else "UV"
        if origin.kind and (origin.kind, origin.raw.name) != ("TEX_COORD", wanted):
            self.refuse(origin)
        return "", matrix

    def _mapping(self, origin: Socket) -> Array:
        turn, scale = (self.product(origin.input(name)).factor for name in ("Rotation", "Scale"))
        kind = origin.node.vector_type
        x, y, _ = self.product(origin.input("Location")).factor * (kind in ("POINT", "TEXTURE"))
        cos, sin = math.cos(turn[2]), math.sin(turn[2])
        matrix: Array = np.array([(cos, -sin, x), (sin, cos, y), (0, 0, 1)]) @ np.diag((*scale[:2], 1))
        return np.array(np.linalg.pinv(matrix)) if kind == "TEXTURE" else matrix


def _times(a: Product, b: Product) -> Product | None:
    if (a.picture and b.picture) or None not in (a.colors, b.colors):
        return None
    return Product(a.factor * b.factor, a.picture or b.picture, b.colors if a.colors is None else a.colors)


def _inverse(value: Product) -> Product | None:
    if value.is_constant:
        return Product(1 - value.factor)
    if not value.picture or value.colors is not None or (value.factor != 1).any():
        return None
    return replace(value, picture=replace(value.picture, inverted=not value.picture.inverted))
