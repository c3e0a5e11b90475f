"""What LLVM offers and Numba has no name for. These can be called only from kernels."""

from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

_WORD = ir.IntType(32)


def _type_popcount(typing: Any, bits: Any) -> Any:
    return bits(bits), lambda context, builder, signature, values: builder.ctpop(values[0])


def _type_prefer_wide_vectors(typing: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        # LLVM keeps to 256 bits even where there are 512, and llvmlite has no name for this hint.
        set.add(builder.function.attributes, '"prefer-vector-width"="512"')

    return numba.void(), generate


def _type_prefetch(typing: Any, table: Any, row: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        array = context.make_array(table)(context, builder, values[0])
        offset = builder.mul(values[1], builder.extract_value(array.strides, 0))
        address, word = cgutils.pointer_add(builder, array.data, offset, cgutils.voidptr_t), _WORD
        kind = ir.FunctionType(ir.VoidType(), [address.type, word, word, word])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, word(0), word(3), word(1)])  # read; every cache; data

    return numba.void(table, numba.uint64), generate


def _type_four_bytes(typing: Any, items: Any, at: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        array = context.make_array(items)(context, builder, values[0])
        address = cgutils.pointer_add(builder, array.data, values[1], _WORD.as_pointer())
        return builder.load(address, align=1)

    return numba.uint32(items, numba.uint64), generate


four_bytes = intrinsic(_type_four_bytes)  # of a contiguous array of bytes, in one load
prefetch = intrinsic(_type_prefetch)  # starts to load a row of a table, and does not wait
popcount = intrinsic(_type_popcount)
prefer_wide_vectors = intrinsic(_type_prefer_wide_vectors)
