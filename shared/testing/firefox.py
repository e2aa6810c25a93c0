"""Debian's Firefox, headless and unable to look up a name. Playwright drives only its own build of it."""

import json
import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .browser import program
from .servers import free_port, wait_for


class Firefox:
    """A client of Marionette, Firefox's own protocol, whose messages are a length, a colon and JSON."""

    def __init__(self, connection: socket.socket) -> None:
        self._stream = connection.makefile("rwb")
        self._receive()
        self.call("NewSession")

    def _receive(self) -> Any:
        length = b"".join(iter(lambda: self._stream.read(1).strip(b":"), b""))
        return json.loads(self._stream.read(int(length)))

    def call(self, command: str, **parameters: object) -> Any:
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert not error, error["message"]
        return result.get("value")

    def _element(self, selector: str) -> str:
        self.call("SetTimeouts", implicit=60_000)
        return str(*self.call("FindElement", using="css selector", value=selector).values())

    # These four are called as those of Playwright's page are, so that one test serves both.

    def goto(self, url: str) -> None:
        self.call("Navigate", url=url)

    def click(self, selector: str) -> None:
        self.call("ElementClick", id=self._element(selector))

    def fill(self, selector: str, text: str) -> None:
        self.call("ElementClear", id=(element := self._element(selector)))
        self.call("ElementSendKeys", id=element, text=text)

    def evaluate(self, expression: str) -> Any:
        return self.call("ExecuteScript", script=f"return {expression}", args=[])


@contextmanager
def run_firefox(profile: Path, downloads: Path) -> Iterator[Firefox]:
    port = free_port()
    preferences = {
        "marionette.port": port,
        "network.dns.disabled": True,
        "network.proxy.type": 0,
        "browser.download.folderList": 2,
        "browser.download.dir": str(downloads),
        "browser.download.alwaysOpenPanel": False,
        "pdfjs.disabled": True,
    }
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in preferences.items())
    (profile / "user.js").write_text("".join(lines), encoding="utf-8")
    command = [program("firefox-esr", "firefox"), "--headless", "--marionette", "--no-remote", "--profile"]

    def connected() -> socket.socket | None:
        try:
            return socket.create_connection(("127.0.0.1", port), timeout=120)
        except ConnectionRefusedError:
            return None

    with subprocess.Popen(
        [*command, profile], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as firefox:
        try:
            with wait_for(connected, "Firefox to start", timeout=120) as connection:
                yield Firefox(connection)
        finally:
            firefox.terminate()
