"""Eight or sixteen floats in one machine vector, for kernels that walk many betting lines at once.

LLVM lowers the type to whatever the processor has. It exists only inside kernels. A kernel picks
its width by how it loads and spreads, and every other operation takes the width of its operands.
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
NARROW = 8
Floats = NDArray[np.float32]

_CACHE_LINE = 64


class Lanes(Protocol):
    def __add__(self, other: "Lanes | float") -> "Lanes": ...
    def __sub__(self, other: "Lanes | float") -> "Lanes": ...
    def __mul__(self, other: "Lanes | float") -> "Lanes": ...
    def __truediv__(self, other: "Lanes | float") -> "Lanes": ...


def padded(count: int, width: int = LANES) -> int:
    """`count`, rounded up to whole vectors."""
    return -(-count // width) * width


def aligned_zeros(*shape: int) -> Floats:
    """Zeros that start on a cache line, so that no vector straddles two."""
    size = math.prod(shape)
    spare = np.zeros(size + _CACHE_LINE // 4, np.float32)
    start = -spare.ctypes.data % _CACHE_LINE // 4
    return spare[start : start + size].reshape(shape)


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        self.width = width
        super().__init__(name=f"Lanes{width}")

    @property
    def vector(self) -> Any:
        return ir.VectorType(ir.FloatType(), self.width)


register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.vector))


def _lanes_among(*kinds: Any) -> _LanesType:
    return next((kind for kind in kinds if isinstance(kind, _LanesType)), _LanesType(LANES))


def _as_vector(context: Any, builder: Any, lanes: _LanesType, kind: Any, value: Any) -> Any:
    if kind == lanes:
        return value
    scalar = context.cast(builder, value, kind, types.float32)
    first = builder.insert_element(lanes.vector(ir.Undefined), scalar, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), lanes.width)(None))


def _lanewise(emit: Callable[..., Any]) -> Callable[..., Any]:
    """A code generator that spreads any scalar argument over the lanes before it emits."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        lanes = _lanes_among(signature.return_type, *signature.args)
        pairs = zip(signature.args, arguments, strict=True)
        return emit(builder, *(_as_vector(context, builder, lanes, *pair) for pair in pairs))

    return generate


def _address(context: Any, builder: Any, vector: Any, kinds: Any, arguments: Any) -> Any:
    array_type, index_type = kinds[:2]
    array = context.make_array(array_type)(context, builder, arguments[0])
    if isinstance(index_type, types.Integer):
        number = context.cast(builder, arguments[1], index_type, types.intp)
        first = builder.bitcast(array.data, vector.as_pointer())
        return builder.gep(first, [number], inbounds=True, source_etype=vector)
    given = zip(cgutils.unpack_tuple(builder, arguments[1]), index_type, strict=True)
    index = [context.cast(builder, value, kind, types.intp) for value, kind in given]
    index += [context.get_constant(types.intp, 0)] * (array_type.ndim - len(index))
    pointer = cgutils.get_item_pointer(context, builder, array_type, array, index)
    return builder.bitcast(pointer, vector.as_pointer())


def _holds_vectors(array: Any) -> bool:
    return isinstance(array, types.Array) and array.dtype == types.float32 and array.layout == "C"


def _loader(lanes: _LanesType) -> Any:
    def read(_: Any, array: Any, index: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            address = _address(context, builder, lanes.vector, signature.args, arguments)
            return builder.load(address, align=4, typ=lanes.vector)

        return (lanes(array, index), generate) if _holds_vectors(array) else None

    return intrinsic(read)


def _writer(accumulate: bool) -> Any:
    def write(_: Any, array: Any, index: Any, value: Any) -> Any:
        lanes = _lanes_among(value)

        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
            address = _address(context, builder, lanes.vector, signature.args, arguments)
            vector = _as_vector(context, builder, lanes, signature.args[2], arguments[2])
            if accumulate:
                before = builder.load(address, align=4, typ=lanes.vector)
                vector = builder.fadd(before, vector, flags=("contract",))
            builder.store(vector, address, align=4)

        return (types.none(array, index, value), generate) if _holds_vectors(array) else None

    return intrinsic(write)


def _prefetch(_: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        offset = context.cast(builder, arguments[1], signature.args[1], types.intp)
        address = builder.bitcast(builder.gep(data, [offset]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [cgutils.voidptr_t], kind)
        builder.call(hint, [address, *map(cgutils.int32_t, (0, 3, 1))])  # to read, soon, data

    return types.none(array, index), generate


def _spreader(lanes: _LanesType) -> Any:
    return intrinsic(lambda _, value: (lanes(value), _lanewise(lambda builder, vector: vector)))


def _if_greater(_: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    def emit(builder: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", left, right), then, otherwise)

    operands = left, right, then, otherwise
    return _lanes_among(*operands)(*operands), _lanewise(emit)


def _maximum(_: Any, left: Any, right: Any) -> Any:
    def emit(builder: Any, left: Any, right: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", left, right), left, right)

    return _lanes_among(left, right)(left, right), _lanewise(emit)


def _any_positive(_: Any, value: Any) -> Any:
    def emit(builder: Any, vector: Any) -> Any:
        positive = builder.fcmp_ordered(">", vector, vector.type(None))
        bits = builder.bitcast(positive, ir.IntType(vector.type.count))
        return builder.icmp_unsigned("!=", bits, bits.type(0))

    return types.boolean(value), _lanewise(emit)


def _define_arithmetic(instruction: str, *operators: Callable[..., Any]) -> None:
    def emit(builder: Any, left: Any, right: Any) -> Any:
        return getattr(builder, instruction)(left, right, flags=("contract",))

    apply = intrinsic(lambda _, left, right: (left(left, right), _lanewise(emit)))

    def choose(left: Any, right: Any) -> Any:
        return (lambda left, right: apply(left, right)) if isinstance(left, _LanesType) else None

    for symbol in operators:
        overload(symbol, strict=False)(choose)


_define_arithmetic("fadd", operator.add, operator.iadd)
_define_arithmetic("fsub", operator.sub, operator.isub)
_define_arithmetic("fmul", operator.mul, operator.imul)
_define_arithmetic("fdiv", operator.truediv, operator.itruediv)

_Index = tuple[Any, ...] | int
_Value = Lanes | float

# An index may leave out its last axes, which then count as zero. A plain number counts vectors.
load = cast(Callable[[Floats, _Index], Lanes], _loader(_LanesType(LANES)))
load_narrow = cast(Callable[[Floats, _Index], Lanes], _loader(_LanesType(NARROW)))
store = cast(Callable[[Floats, _Index, _Value], None], _writer(accumulate=False))
add_to = cast(Callable[[Floats, _Index, _Value], None], _writer(accumulate=True))
spread = cast(Callable[[float], Lanes], _spreader(_LanesType(LANES)))
spread_narrow = cast(Callable[[float], Lanes], _spreader(_LanesType(NARROW)))
maximum = cast(Callable[[_Value, _Value], Lanes], intrinsic(_maximum))
if_greater = cast(Callable[[_Value, _Value, _Value, _Value], Lanes], intrinsic(_if_greater))
any_positive = cast(Callable[[Lanes], bool], intrinsic(_any_positive))
# Ask for the cache line of an element, counted from the array's start. It may be past the end.
prefetch = cast(Callable[[Floats, int], None], intrinsic(_prefetch))
