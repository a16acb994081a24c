"""Makes Ctrl-C stop a running statement at once.

While DuckDB's workers are busy, the calling thread may sleep without looking at signals. Python's
C-level handler still writes the signal to its wake-up socket, where another thread can see it.
"""

import signal
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress


@contextmanager
def on_ctrl_c(interrupt: Callable[[], None]) -> Iterator[None]:
    """Call `interrupt` from another thread if Ctrl-C is about to raise in this one."""
    if (
        threading.current_thread() is not threading.main_thread()
        or signal.getsignal(signal.SIGINT) is not signal.default_int_handler
    ):
        yield
        return
    reader, writer = socket.socketpair()
    writer.setblocking(False)
    seen = bytearray()

    def watch() -> None:
        while numbers := reader.recv(64):
            seen.extend(numbers)
            if signal.SIGINT in numbers:
                interrupt()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    previous = signal.set_wakeup_fd(writer.fileno(), warn_on_full_buffer=False)
    try:
        yield
    finally:
        signal.set_wakeup_fd(previous)
        writer.close()
        watcher.join()
        reader.close()
        # An event loop that was listening must still hear of its signals.
        if seen and previous != -1:
            with suppress(OSError), socket.fromfd(previous, reader.family, reader.type) as loop:
                loop.send(seen)
