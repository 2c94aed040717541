"""Calls a function of whole numbers for many battles at once."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from fairfight.engine.play.tables.arrays import Value, distinct, varies
from fairfight.engine.play.tables.widths import BLANKS, extremes, has_blanks, looked_up, narrowest

_MOST_BITS = 16  # arguments that fit in so many between them are looked up in an array


class Memo:
    """A function from whole numbers to a whole number, called once for each distinct set."""

    def __init__(self, rule: Callable[..., int]) -> None:
        self._rule = cache(rule)
        # By the arguments that do not vary, and the bits that each of the others takes.
        self._answers: dict[tuple[int | None, ...], Value] = {}

    def __call__(self, arguments: Sequence[Value]) -> Value:
        varying = [argument for argument in arguments if type(argument) is np.ndarray]
        if not varying:
            return self._rule(*map(int, arguments))
        if (packed := _packed(varying)) is None:
            return self._for_distinct(arguments)
        keys, shape = packed
        kind = (*[None if type(each) is np.ndarray else each for each in arguments], *shape)
        if (answers := self._answers.get(kind)) is None:
            answers = self._answers[kind] = np.full(1 << max(sum(shape), 8), BLANKS[1], np.int8)
        if not has_blanks(found := looked_up(answers, keys)):
            return found
        missing = found == BLANKS[found.itemsize]
        new = self._for_distinct(
            [np.broadcast_to(a, keys.shape)[missing] if varies(a) else a for a in arguments]
        )
        if new.itemsize > answers.itemsize:
            self._answers[kind] = np.full(len(answers), BLANKS[new.itemsize], new.dtype)
            return self(arguments)
        answers[keys[missing]] = new
        return looked_up(answers, keys)

    def _for_distinct(self, arguments: Sequence[Value]) -> Value:
        columns = np.array(np.broadcast_arrays(*arguments), np.int64)
        shape, columns = columns.shape[1:], columns.reshape(len(columns), -1)
        examples, inverse = distinct(columns)
        answers = [self._rule(*column) for column in columns[:, examples].T.tolist()]
        return narrowest(np.array(answers)).take(inverse).reshape(shape)


def _packed(arguments: Sequence[Value]) -> tuple[Value, list[int]] | None:
    """Small arguments as one number, with the bits that each takes; None if they are not small."""
    if len(arguments) == 1 and arguments[0].itemsize == 1:
        return arguments[0].view(np.uint8), [8]
    bits = []
    for argument in arguments:
        least, most = extremes(argument)
        if least < 0:
            return None
        bits.append(-(-most.bit_length() // 2) * 2)  # rounded up, to make fewer arrays
    if sum(bits) > _MOST_BITS:
        return None
    unsigned = np.uint8 if sum(bits) <= 8 else np.uint16
    keys = arguments[0].astype(unsigned)
    for argument, shift in zip(arguments[1:], bits[1:], strict=True):
        keys = (keys << shift) + argument.astype(unsigned)
    return keys, [8] if len(bits) == 1 and unsigned is np.uint8 else bits
