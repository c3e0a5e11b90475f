"""Sixteen floats in one machine vector, for kernels that walk many betting lines at once.

LLVM lowers the type to whatever the processor has. It exists only inside kernels.
"""

import math
import operator
from collections.abc import Callable
from typing import Any, Protocol, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model
from numpy.typing import NDArray

LANES = 16
Floats = NDArray[np.float32]

_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_CACHE_LINE = 64


class Lanes(Protocol):
    def __add__(self, other: "Lanes | float") -> "Lanes": ...
    def __sub__(self, other: "Lanes | float") -> "Lanes": ...
    def __mul__(self, other: "Lanes | float") -> "Lanes": ...
    def __truediv__(self, other: "Lanes | float") -> "Lanes": ...


def padded(count: int) -> int:
    """`count`, rounded up to whole vectors."""
    return -(-count // LANES) * LANES


def aligned_zeros(*shape: int) -> Floats:
    """Zeros that start on a cache line, so that no vector straddles two."""
    size = math.prod(shape)
    spare = np.zeros(size + _CACHE_LINE // 4, np.float32)
    start = -spare.ctypes.data % _CACHE_LINE // 4
    return spare[start : start + size].reshape(shape)


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(name="Lanes")


_LANES = _LanesType()
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _as_vector(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if kind == _LANES:
        return value
    scalar = context.cast(builder, value, kind, types.float32)
    first = builder.insert_element(_VECTOR(ir.Undefined), scalar, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))


def _lanewise(emit: Callable[..., Any]) -> Callable[..., Any]:
    """A code generator that spreads any scalar argument over the lanes before it emits."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pairs = zip(signature.args, arguments, strict=True)
        return emit(builder, *(_as_vector(context, builder, *pair) for pair in pairs))

    return generate


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array_type, index_type = signature.args[:2]
    array = context.make_array(array_type)(context, builder, arguments[0])
    if isinstance(index_type, types.Integer):
        number = context.cast(builder, arguments[1], index_type, types.intp)
        first = builder.bitcast(array.data, _VECTOR.as_pointer())
        return builder.gep(first, [number], inbounds=True, source_etype=_VECTOR)
    given = zip(cgutils.unpack_tuple(builder, arguments[1]), index_type, strict=True)
    index = [context.cast(builder, value, kind, types.intp) for value, kind in given]
    index += [context.get_constant(types.intp, 0)] * (array_type.ndim - len(index))
    pointer = cgutils.get_item_pointer(context, builder, array_type, array, index)
    return builder.bitcast(pointer, _VECTOR.as_pointer())


def _holds_vectors(array: Any) -> bool:
    return isinstance(array, types.Array) and array.dtype == types.float32 and array.layout == "C"


def _load(_: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=4, typ=_VECTOR)

    return (_LANES(array, index), generate) if _holds_vectors(array) else None


def _writer(accumulate: bool) -> Any:
    def write(_: Any, array: Any, index: Any, value: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
            address = _address(context, builder, signature, arguments)
            vector = _as_vector(context, builder, signature.args[2], arguments[2])
            if accumulate:
                before = builder.load(address, align=4, typ=_VECTOR)
                vector = builder.fadd(before, vector, flags=("contract",))
            builder.store(vector, address, align=4)

        return (types.none(array, index, value), generate) if _holds_vectors(array) else None

    return intrinsic(write)


def _transpose(_: Any, source: Any, corner: Any, target: Any, to: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        def rows(start: int) -> list[Any]:
            kinds, values = signature.args[start:], arguments[start:]
            first = _address(context, builder, types.none(*kinds), values)
            strides = context.make_array(kinds[0])(context, builder, values[0]).strides
            step = builder.extract_value(strides, 0)
            offsets = [builder.mul(step, step.type(row)) for row in range(LANES)]
            return [cgutils.pointer_add(builder, first, offset) for offset in offsets]

        half = LANES // 2
        halves = [
            ir.VectorType(ir.IntType(32), LANES)(
                [start + lane // 2 + lane % 2 * LANES for lane in range(LANES)]
            )
            for start in (0, half)
        ]
        vectors = [builder.load(row, align=4, typ=_VECTOR) for row in rows(0)]
        for _ in range(half.bit_length()):  # four perfect shuffles
            pairs = zip(vectors[:half], vectors[half:], strict=True)
            vectors = [builder.shuffle_vector(*pair, mask) for pair in pairs for mask in halves]
        for vector, row in zip(vectors, rows(2), strict=True):
            builder.store(vector, row, align=4)

    fits = _holds_vectors(source) and _holds_vectors(target)
    return (types.none(source, corner, target, to), generate) if fits else None


def _spread(_: Any, value: Any) -> Any:
    return _LANES(value), _lanewise(lambda builder, vector: vector)


def _if_greater(_: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    def emit(builder: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", left, right), then, otherwise)

    return _LANES(left, right, then, otherwise), _lanewise(emit)


def _maximum(_: Any, left: Any, right: Any) -> Any:
    def emit(builder: Any, left: Any, right: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", left, right), left, right)

    return _LANES(left, right), _lanewise(emit)


def _any_positive(_: Any, value: Any) -> Any:
    def emit(builder: Any, vector: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered(">", vector, _VECTOR(None)), ir.IntType(LANES))
        return builder.icmp_unsigned("!=", bits, bits.type(0))

    return types.boolean(value), _lanewise(emit)


def _define_arithmetic(instruction: str, *operators: Callable[..., Any]) -> None:
    def emit(builder: Any, left: Any, right: Any) -> Any:
        return getattr(builder, instruction)(left, right, flags=("contract",))

    apply = intrinsic(lambda _, left, right: (_LANES(left, right), _lanewise(emit)))

    def choose(left: Any, right: Any) -> Any:
        return (lambda left, right: apply(left, right)) if left == _LANES else None

    for symbol in operators:
        overload(symbol, strict=False)(choose)


_define_arithmetic("fadd", operator.add, operator.iadd)
_define_arithmetic("fsub", operator.sub, operator.isub)
_define_arithmetic("fmul", operator.mul, operator.imul)
_define_arithmetic("fdiv", operator.truediv)

_Index = tuple[Any, ...] | int
_Value = Lanes | float

# An index may leave out its last axes, which then count as zero. A plain number counts vectors.
load = cast(Callable[[Floats, _Index], Lanes], intrinsic(_load))
store = cast(Callable[[Floats, _Index, _Value], None], _writer(accumulate=False))
add_to = cast(Callable[[Floats, _Index, _Value], None], _writer(accumulate=True))
# From a square of sixteen rows in one array to a square in another, each given by its corner.
transpose = cast(Callable[[Floats, _Index, Floats, _Index], None], intrinsic(_transpose))
spread = cast(Callable[[float], Lanes], intrinsic(_spread))
maximum = cast(Callable[[_Value, _Value], Lanes], intrinsic(_maximum))
if_greater = cast(Callable[[_Value, _Value, _Value, _Value], Lanes], intrinsic(_if_greater))
any_positive = cast(Callable[[Lanes], bool], intrinsic(_any_positive))
