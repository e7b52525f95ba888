"""Layers of a network in explicit vector instructions: the loops that LLVM vectorises itself are far slower."""

from collections.abc import Iterable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

_SHORT, _INT = ir.IntType(16), ir.IntType(32)
_LANES = 128  # sums kept apart in several registers, so that no multiplication waits for the last
_BLOCK = 32  # int16 in a cache line


def _pick(builder: Any, vector: Any, lanes: Iterable[int]) -> Any:
    chosen = list(lanes)
    return builder.shuffle_vector(vector, vector, ir.Constant(ir.VectorType(_INT, len(chosen)), chosen))


@intrinsic
def weighted_sums(context: Any, inputs: Any, weights: Any, sums: Any) -> Any:
    """Set `sums[j]` to the sum of `inputs[2 * i + k] * weights[i, j, k]`.

    All three are fields of records, so their shapes (powers of two) are known here: int16 inputs and weights, and
    int32 sums. Inputs come in pairs because processors multiply and add two neighbouring int16 in one step.
    """
    pairs, width, _ = weights.shape
    lanes = min(_LANES, pairs * width)
    shorts, ints = ir.VectorType(_SHORT, 2 * lanes), ir.VectorType(_INT, 2 * lanes)

    def generate(target: Any, builder: Any, signature: Any, values: Any) -> Any:
        def address(argument: int, kind: Any, index: int = 0) -> Any:
            array = target.make_array(signature.args[argument])(target, builder, values[argument])
            return builder.gep(builder.bitcast(array.data, kind.as_pointer()), [_INT(index)])

        total = ir.Constant(ir.VectorType(_INT, lanes), None)
        for block in range(pairs * width // lanes):
            some_pairs = builder.load(address(0, ir.VectorType(_INT, lanes // width), block), align=2)
            spread = builder.bitcast(
                _pick(builder, some_pairs, (lane // width for lane in range(lanes))), shorts
            )
            factors = builder.load(address(1, shorts, block), align=2)
            products = builder.mul(builder.sext(spread, ints), builder.sext(factors, ints))
            even, odd = (_pick(builder, products, range(first, 2 * lanes, 2)) for first in (0, 1))
            total = builder.add(total, builder.add(even, odd))
        while (half := total.type.count // 2) >= width:
            total = builder.add(
                _pick(builder, total, range(half)), _pick(builder, total, range(half, 2 * half))
            )
        builder.store(total, address(2, total.type), align=4)

    return types.void(inputs, weights, sums), generate


@intrinsic
def paired_products(context: Any, table: Any, chosen: Any, products: Any) -> Any:
    """Add up the `chosen` rows of `table`, clip the sums to [0, 1), and multiply their first half by their second.

    All figures are int16 in units of 1/512.
    """
    width = table.shape[1]
    shorts, ints = ir.VectorType(_SHORT, _BLOCK), ir.VectorType(_INT, _BLOCK)

    def generate(target: Any, builder: Any, signature: Any, values: Any) -> Any:
        def blocks_of(argument: int) -> Any:
            array = target.make_array(signature.args[argument])(target, builder, values[argument])
            return builder.bitcast(array.data, shorts.as_pointer())

        def every(value: int, kind: Any = shorts) -> Any:
            return ir.Constant(kind, [value] * _BLOCK)

        def clipped_sum(block: int, shift: int) -> Any:
            total = every(0)
            for row in rows:
                total = builder.add(total, builder.load(builder.gep(row, [_INT(block)]), align=2))
            for beyond, limit in ("<", every(0)), (">", every(511)):
                total = builder.select(builder.icmp_signed(beyond, total, limit), limit, total)
            return builder.sext(builder.shl(total, every(shift)), ints)

        blocks = width // _BLOCK
        indices = (builder.extract_value(values[1], place) for place in range(len(chosen)))
        rows = [builder.gep(blocks_of(0), [builder.mul(index, index.type(blocks))]) for index in indices]
        for block in range(blocks // 2):
            # Shifted by 7 in all, the upper half of the product is the answer, and that takes one instruction.
            product = builder.mul(clipped_sum(block, 6), clipped_sum(block + blocks // 2, 1))
            upper = builder.trunc(builder.lshr(product, every(16, ints)), shorts)
            builder.store(upper, builder.gep(blocks_of(2), [_INT(block)]), align=2)

    return types.void(table, chosen, products), generate
