"""Layers of a network in explicit vector instructions: the loops that LLVM vectorises itself are far slower."""

from collections.abc import Iterable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_SHORT, _INT = ir.IntType(16), ir.IntType(32)
_LANES = 8  # int32 in a register
_BLOCK = 32  # int16 in a cache line


def _pick(builder: Any, vector: Any, lanes: Iterable[int]) -> Any:
    chosen = list(lanes)
    return builder.shuffle_vector(vector, vector, ir.Constant(ir.VectorType(_INT, len(chosen)), chosen))


def _pair_sums(target: Any, builder: Any, left: Any, right: Any) -> Any:
    """The products of two vectors of int16, with neighbours added up as int32."""
    if "+avx2" in target.codegen().magic_tuple()[2]:  # LLVM would reach this one instruction by way of four
        kind = ir.FunctionType(ir.VectorType(_INT, _LANES), [left.type, right.type])
        instruction = cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.avx2.pmadd.wd")
        return builder.call(instruction, [left, right])
    products = builder.mul(*(builder.sext(one, ir.VectorType(_INT, 2 * _LANES)) for one in (left, right)))
    return builder.add(*(_pick(builder, products, range(first, 2 * _LANES, 2)) for first in (0, 1)))


@intrinsic
def weighted_sums(context: Any, inputs: Any, weights: Any, sums: Any) -> Any:
    """Set `sums[j]` to the sum of `inputs[2 * i + k] * weights[i, j, k]`.

    All three are fields of records, so their shapes (powers of two) are known here: int16 inputs and weights, and
    int32 sums. Inputs come in pairs because processors multiply and add two neighbouring int16 in one step.
    """
    pairs, width, _ = weights.shape
    shorts = ir.VectorType(_SHORT, 2 * _LANES)
    registers, pairs_at_once = max(width // _LANES, 1), max(_LANES // width, 1)

    def generate(target: Any, builder: Any, signature: Any, values: Any) -> Any:
        def address(argument: int, kind: Any, index: int) -> Any:
            array = target.make_array(signature.args[argument])(target, builder, values[argument])
            return builder.gep(builder.bitcast(array.data, kind.as_pointer()), [_INT(index)])

        totals = [ir.Constant(ir.VectorType(_INT, _LANES), None)] * registers
        for block in range(pairs // pairs_at_once):
            some_pairs = builder.load(address(0, ir.VectorType(_INT, pairs_at_once), block), align=2)
            spread = builder.bitcast(
                _pick(builder, some_pairs, (lane // width for lane in range(_LANES))), shorts
            )
            for register, total in enumerate(totals):
                factors = builder.load(address(1, shorts, block * registers + register), align=2)
                totals[register] = builder.add(total, _pair_sums(target, builder, spread, factors))
        for register, total in enumerate(totals):
            while (half := total.type.count // 2) >= width:
                total = builder.add(
                    _pick(builder, total, range(half)), _pick(builder, total, range(half, 2 * half))
                )
            builder.store(total, address(2, total.type, register), align=4)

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
