"""The long-running Hermes processes: a gateway, and a REPL at a terminal."""

import re
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from typing import Self

import pexpect
import psutil

from .servers import wait_for

_TERMINAL_CODES = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\))|\r")


class Gateway:
    def __init__(self, command: list[str], env: dict[str, str], cwd: Path, home: Path) -> None:
        self._command, self._env, self._cwd, self._home = command, env, cwd, home

    def start(self) -> None:
        """Start the gateway, or start it again, and wait until it is running."""
        log = self._home / "logs/gateway.log"
        log.parent.mkdir(exist_ok=True)
        log.touch()

        # The state file says "running" seconds earlier, while messages are still held back.
        def starts() -> int:
            return log.read_bytes().count(b"Press Ctrl+C to stop")

        earlier_starts = starts()
        with (self._home / "logs/gateway-output.log").open("ab") as output:
            self.process = subprocess.Popen(
                self._command,
                env=self._env,
                cwd=self._cwd,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )

        def is_running() -> bool:
            if self.process.poll() is not None:
                raise AssertionError(f"the gateway exited with {self.process.returncode}")
            return starts() > earlier_starts

        try:
            wait_for(is_running, "the gateway to start", timeout=150)
        except BaseException:
            self.kill()
            raise

    def stop(self) -> None:
        """Shut down as Ctrl-C does."""
        self.process.send_signal(signal.SIGINT)
        self.process.wait(90)

    def kill(self) -> None:
        """``kill -9``, for the gateway and what it started."""
        if self.process.poll() is None:
            for process in [
                psutil.Process(self.process.pid),
                *psutil.Process(self.process.pid).children(True),
            ]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            self.process.wait()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()


class Repl:
    def __init__(self, command: list[str], env: dict[str, str], cwd: Path, home: Path) -> None:
        (home / "logs").mkdir(exist_ok=True)
        self._transcript = (home / "logs/terminal.log").open("a", encoding="utf-8")
        self.terminal = pexpect.spawn(
            command[0], command[1:], env=env, cwd=str(cwd), encoding="utf-8", timeout=90, dimensions=(50, 120)
        )
        self.terminal.logfile_read = self._transcript

    def expect(self, text: str) -> str:
        """Wait until ``text`` is drawn, and return all that was drawn up to it, as plain text."""
        self.terminal.expect_exact(text)
        return _TERMINAL_CODES.sub("", f"{self.terminal.before}{text}")

    def type(self, line: str, *, expect: str) -> str:
        self.terminal.send(line)
        # An Enter soon after the text is taken for part of a paste, so Hermes must read that first.
        drawn = ""
        with suppress(pexpect.TIMEOUT):  # A passphrase is not drawn.
            self.terminal.expect_exact(line.rpartition(" ")[2], timeout=10)
            drawn = _TERMINAL_CODES.sub("", f"{self.terminal.before}{self.terminal.after}")
        time.sleep(0.3)
        self.terminal.send("\r")
        return drawn + self.expect(expect)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.terminal.close(force=True)
        self._transcript.close()
