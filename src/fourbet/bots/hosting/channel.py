"""The dealer's end of the pipes to a bot's process. `host` is the other end.

Requests are one stream of pickles, so a card or a tuple that was sent before costs two bytes.
A reply is a line of text, so that the dealer never unpickles what a bot sends.
"""

import os
import pickle
import select
from collections.abc import Callable
from types import SimpleNamespace

FORGET = None  # starts a new stream, since both ends keep all that a stream has carried
_REQUESTS_A_STREAM = 10_000
_TICK_MS = 50


class Channel:
    def __init__(self, requests: int, replies: int, longest_reply: float) -> None:
        self._requests, self._replies, self._longest_reply = requests, replies, longest_reply
        os.set_blocking(requests, False)
        self._writable, self._readable = select.poll(), select.poll()
        self._writable.register(requests, select.POLLOUT)
        self._readable.register(replies, select.POLLIN)
        self._unsent = bytearray()
        self._start_stream()

    def exchange(self, request: object, is_overdue: Callable[[], bool]) -> bytes:
        """Send `request`, and return the reply. Raises TimeoutError once `is_overdue()`."""
        self._requests_left -= 1
        if not self._requests_left:
            self._pickle(FORGET)
            self._start_stream()
        self._pickle(request)
        while not self._has_sent():
            if is_overdue():
                raise TimeoutError
            self._writable.poll(_TICK_MS)
        reply = bytearray()
        while True:
            if self._readable.poll(_TICK_MS):
                part = os.read(self._replies, 2**16 if reply else 256)
                reply += part
                if not part or len(reply) > self._longest_reply:
                    raise ConnectionResetError
                if part.endswith(b"\n"):
                    return bytes(reply)
            if is_overdue():
                raise TimeoutError

    def _start_stream(self) -> None:
        self._pickle = pickle.Pickler(SimpleNamespace(write=self._unsent.extend)).dump
        self._requests_left = _REQUESTS_A_STREAM

    def _has_sent(self) -> bool:
        try:
            del self._unsent[: os.write(self._requests, self._unsent)]
        except BlockingIOError:
            return False
        return not self._unsent
