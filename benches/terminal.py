"""Drive the browser in a pseudo-terminal and time its frames."""

import fcntl
import os
import pty
import select
import signal
import struct
import termios
import time
from pathlib import Path

COLUMNS, ROWS = 200, 60
# A frame counts as drawn with the last byte before this much silence.
SILENCE_SECONDS = 0.06


class Browser:
    def __init__(self, command: list[str]) -> None:
        self.terminal, own_end = pty.openpty()
        fcntl.ioctl(self.terminal, termios.TIOCSWINSZ, struct.pack("HHHH", ROWS, COLUMNS, 0, 0))
        opens = [
            (os.POSIX_SPAWN_OPEN, number, os.ttyname(own_end), os.O_RDWR, 0) for number in range(3)
        ]
        started = time.perf_counter()
        environment = os.environ | {"TERM": "xterm-256color"}
        self.pid = os.posix_spawn(command[0], command, environment, file_actions=opens, setsid=True)
        seen = b""
        while b"help" not in seen:
            seen += os.read(self.terminal, 1 << 16)
        self.first_frame_ms = 1000 * (time.perf_counter() - started)
        os.close(own_end)

    def time_input(self, text: str) -> float:
        """Milliseconds from sending `text` to the end of the last frame that it causes."""
        started = drawn = time.perf_counter()
        os.write(self.terminal, text.encode())
        while select.select([self.terminal], [], [], SILENCE_SECONDS if drawn > started else 5)[0]:
            os.read(self.terminal, 1 << 16)
            drawn = time.perf_counter()
        return 1000 * (drawn - started)

    def cpu_ms(self) -> float:
        threads = Path(f"/proc/{self.pid}/task").glob("*/schedstat")
        return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e6

    def close(self) -> None:
        os.kill(self.pid, signal.SIGKILL)
        os.waitpid(self.pid, 0)
        os.close(self.terminal)
