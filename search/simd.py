"""A dense layer in explicit vector instructions: the loops that LLVM vectorises itself are far slower."""

from collections.abc import Iterable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

_SHORT, _INT = ir.IntType(16), ir.IntType(32)
_LANES = (
    128  # sums kept apart: several registers' worth, so that one multiplication need not wait for the last
)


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
