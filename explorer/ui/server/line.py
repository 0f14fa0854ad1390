"""Requests for the models take turns, in the order in which they came."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from explorer.errors import InputError


class Line:
    def __init__(self, length: int) -> None:
        self._length = length
        self._tickets: list[object] = []
        self._moved = threading.Condition()

    @contextmanager
    def joined(self) -> Iterator[object]:
        ticket = object()
        with self._moved:
            if len(self._tickets) >= self._length:
                raise InputError(
                    f"{self._length} requests are already in line for the models; try again soon."
                )
            self._tickets.append(ticket)
        try:
            yield ticket
        finally:
            with self._moved:
                self._tickets.remove(ticket)
                self._moved.notify_all()

    def ahead_of(self, ticket: object, patience: float) -> int:
        """How many are before this ticket, after up to `patience` seconds of waiting."""
        with self._moved:
            self._moved.wait_for(lambda: self._tickets[0] is ticket, patience)
            return self._tickets.index(ticket)
