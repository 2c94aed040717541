"""A cache for values whose sizes vary too much for a limit on their number."""

from collections.abc import Hashable
from typing import Generic, TypeVar

T = TypeVar("T")

_ENTRY_BYTES = 1_000  # about what a key and the objects round a value take


class Kept(Generic[T]):
    """Values by key. Once they would pass `max_bytes`, it starts again empty."""

    def __init__(self, max_bytes: int) -> None:
        self._values: dict[Hashable, T] = {}
        self._max_bytes = self._room = max_bytes

    def get(self, key: Hashable) -> T | None:
        return self._values.get(key)

    def keep(self, key: Hashable, value: T, size: int) -> T:
        """Keep a value of `size` bytes, unless it would crowd out the rest, and give it back."""
        size += _ENTRY_BYTES
        if size <= self._max_bytes // 8:
            if size > self._room:
                self._values, self._room = {}, self._max_bytes
            self._values[key] = value
            self._room -= size
        return value
