"""Machine instructions that kernels need and Numba does not offer."""

from typing import Any, TypeVar

from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic

F = TypeVar("F")


def inlined(function: F) -> F:
    """For a kernel's helper that allocates nothing. LLVM inlines it, which compiles sooner than if Numba does."""
    helper: F = njit(forceinline=True, _nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True)(function)
    return helper


@intrinsic
def bit_count(typing: Any, word: Any) -> Any:
    return types.int64(types.uint64), lambda context, builder, signature, given: builder.ctpop(given[0])


@intrinsic
def lowest_bit(typing: Any, word: Any) -> Any:
    """The number of the lowest bit that is set. The word must have one."""
    undefined_for_zero = ir.Constant(ir.IntType(1), 1)
    return types.uint64(types.uint64), lambda context, builder, signature, given: builder.cttz(
        given[0], undefined_for_zero
    )


@intrinsic
def prefetch(typing: Any, array: Any, item: Any) -> Any:
    """Start fetching an item of a contiguous array, counted as if it were flat, into the cache."""

    def emit(context: Any, builder: Any, signature: Any, given: Any) -> None:
        data = context.make_array(array)(context, builder, given[0]).data
        address = builder.bitcast(builder.gep(data, [given[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, *map(cgutils.int32_t, (1, 3, 1))])  # To write, to keep, data.

    return types.void(array, types.uint64), emit


# Blocks of eight words, each given as a flat array and the place where the block begins.

_BLOCK = ir.VectorType(ir.IntType(64), 8)


def _blocks(context: Any, builder: Any, signature: Any, given: Any) -> list[Any]:
    arrays = (context.make_array(signature.args[n])(context, builder, given[n]) for n in (0, 2))
    starts = (builder.gep(array.data, [at]) for array, at in zip(arrays, given[1::2], strict=True))
    return [builder.bitcast(start, _BLOCK.as_pointer()) for start in starts]


@intrinsic
def copy_block(typing: Any, ours: Any, at: Any, theirs: Any, their_at: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, given: Any) -> None:
        first, second = _blocks(context, builder, signature, given)
        builder.store(builder.load(second, align=8), first, align=8)

    return types.void(ours, types.uint64, theirs, types.uint64), emit


@intrinsic
def add_block(typing: Any, ours: Any, at: Any, theirs: Any, their_at: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, given: Any) -> None:
        first, second = _blocks(context, builder, signature, given)
        builder.store(
            builder.add(builder.load(first, align=8), builder.load(second, align=8)), first, align=8
        )

    return types.void(ours, types.uint64, theirs, types.uint64), emit


@intrinsic
def least_sum(typing: Any, ours: Any, at: Any, theirs: Any, their_at: Any) -> Any:
    """The smallest word in the sum of two blocks."""

    def emit(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        first, second = _blocks(context, builder, signature, given)
        kind = ir.FunctionType(_BLOCK.element, [_BLOCK])
        least = cgutils.get_or_insert_function(builder.module, kind, "llvm.vector.reduce.umin.v8i64")
        return builder.call(least, [builder.add(builder.load(first, align=8), builder.load(second, align=8))])

    return types.uint64(ours, types.uint64, theirs, types.uint64), emit
