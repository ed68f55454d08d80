"""Turns the engine's dataclasses into JSON values and back, exactly, checking their shape.

Fields may be bool, int, float (inf and nan too), Time, str, an enum, Floats, Floats32, a dataclass,
`X | None`, or a list, tuple or str-keyed dict of those. A field with `init=False` is not stored:
it is for what can be rebuilt. A stored object that lacks a field gets the field's default.
"""

import base64
import math
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field, fields, is_dataclass
from enum import Enum
from functools import cache
from types import NoneType
from typing import Any, TypeAliasType, Union, cast, get_args, get_origin, get_type_hints

import numpy as np

from .units import Floats, Floats32, Time

_ARRAYS: dict[Any, str] = {Floats: "<f8", Floats32: "<f4", Floats32.__value__: "<f4"}


class ShapeError(ValueError):
    """Stored data is not what the engine wrote."""


def encode(value: object) -> Any:
    """Return a JSON value that shares nothing with the original."""
    if value is None or type(value) in (bool, int, str):
        return value
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else str(value)
    if isinstance(value, list | tuple):
        return [encode(item) for item in value]
    if isinstance(value, dict):
        return {key: encode(item) for key, item in value.items()}
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, np.ndarray):
        packed = base64.b64encode(zlib.compress(value.tobytes(), 1)).decode()
        return {"dtype": value.dtype.str, "shape": list(value.shape), "zlib": packed}
    if isinstance(value, np.generic):
        return encode(value.item())
    shape: Any = type(value)
    return {name: encode(getattr(value, name)) for name in stored_fields(shape)}


def decode[T](shape: type[T], data: object, unknown: list[str] | None = None) -> T:
    """Rebuild what encode() was given, or raise ShapeError.

    Fields that the shape lacks are an error, unless there is a list to name them in.
    """
    try:
        return cast(T, _Decoder(unknown).read(shape, data))
    except (TypeError, ValueError, LookupError, zlib.error) as error:
        raise ShapeError(f"not a stored {shape.__name__}: {error}") from error


def with_times_moved[T](value: T, move: Callable[[float], float]) -> T:
    """Return a copy of a dataclass in which every Time has been passed through a function."""
    return cast(T, _Decoder(move=move).read(type(value), encode(value)))


def schema(*shapes: Any) -> dict[str, dict[str, str]]:
    """Return the type of each stored field, for these dataclasses and all that they hold."""
    found: dict[str, dict[str, str]] = {}

    def name(shape: Any) -> str:
        if args := get_args(shape):
            return f"{name(get_origin(shape))}[{', '.join(map(name, args))}]"
        if isinstance(shape, type) and is_dataclass(shape) and shape not in met:
            # Two classes may share a name.
            met[shape] = shape.__name__ + "'" * sum(it.__name__ == shape.__name__ for it in met)
            found[met[shape]] = {key: name(it) for key, it in stored_fields(shape).items()}
        return met.get(shape) or getattr(shape, "__name__", "...")

    met: dict[Any, str] = {}
    for shape in shapes:
        name(shape)
    return found


@cache
def stored_fields(shape: Any) -> dict[str, Any]:
    """Return the type of each field of a dataclass that is stored."""
    hints = get_type_hints(shape)
    return {field.name: hints[field.name] for field in fields(shape) if field.init}


def _expect(data: Any, *types: type) -> Any:
    if type(data) not in types:
        raise TypeError(f"expected {types[0].__name__}, found {type(data).__name__}")
    return data


@dataclass(frozen=True, slots=True)
class _Decoder:
    unknown: list[str] | None = None
    move: Callable[[float], float] = field(default=lambda time: time)

    def read(self, shape: Any, data: Any) -> Any:
        if shape is float:
            return float(data) if data in ("inf", "-inf", "nan") else _expect(data, float, int)
        if shape in (bool, int, str):
            return _expect(data, shape)
        if shape is Time:
            return self.move(self.read(float, data))
        if shape in _ARRAYS:
            if data["dtype"] != _ARRAYS[shape]:
                raise TypeError(f"expected {_ARRAYS[shape]}, found {data['dtype']}")
            raw = zlib.decompress(base64.b64decode(data["zlib"]))
            return np.frombuffer(raw, data["dtype"]).reshape(data["shape"]).copy()
        if isinstance(shape, TypeAliasType):
            return self.read(shape.__value__, data)
        if isinstance(shape, type) and is_dataclass(shape):
            return self._object(shape, _expect(data, dict))
        if isinstance(shape, type) and issubclass(shape, Enum):
            return shape(data)
        return self._container(get_origin(shape), get_args(shape), data)

    def _object(self, shape: Any, data: dict[str, Any]) -> Any:
        stored = stored_fields(shape)
        if self.unknown is not None and (extra := data.keys() - stored.keys()):
            self.unknown.extend(sorted(extra))
            data = {name: item for name, item in data.items() if name in stored}
        return shape(**{name: self.read(stored[name], item) for name, item in data.items()})

    def _container(self, origin: Any, args: tuple[Any, ...], data: Any) -> Any:
        if origin is Union:
            (present,) = (arg for arg in args if arg is not NoneType)
            return None if data is None else self.read(present, data)
        if origin is dict:
            return {key: self.read(args[1], item) for key, item in _expect(data, dict).items()}
        items = _expect(data, list)
        if origin is list or args[-1] is Ellipsis:
            return origin(self.read(args[0], item) for item in items)
        return tuple(self.read(arg, item) for arg, item in zip(args, items, strict=True))
