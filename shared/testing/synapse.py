"""A real Synapse homeserver on loopback, and the people who use it."""

import json
import subprocess
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx

from shared.tooling.environments import environment

from .home import Home
from .servers import free_port, wait_for

_UNLIMITED = {"per_second": 1000, "burst_count": 1000}


@dataclass(frozen=True)
class MatrixUser:
    id: str
    token: str
    homeserver: str

    def request(self, method: str, path: str, **options: Any) -> httpx.Response:
        headers = {"Authorization": f"Bearer {self.token}", **options.pop("headers", {})}
        url = f"{self.homeserver}/_matrix/{path}"
        return httpx.request(
            method, url, headers=headers, timeout=60, trust_env=False, **options
        ).raise_for_status()

    def call(self, method: str, path: str, body: object = None, **params: Any) -> Any:
        """One call of the client-server API."""
        return self.request(method, f"client/v3/{path}", json=body, params=params).json()

    def create_room(self, *members: "MatrixUser", name: str | None = None) -> str:
        """A room that ``members`` have joined. With one member and no name it is a direct chat."""
        is_direct = name is None and len(members) == 1
        options = {
            "invite": [member.id for member in members],
            "is_direct": is_direct,
            "preset": "private_chat",
        }
        room: str = self.call("POST", "createRoom", options | ({"name": name} if name else {}))["room_id"]
        for member in members:
            member.call("POST", f"join/{room}", {})
        return room

    def say(self, room: str, body: str, **content: Any) -> str:
        """Send a message, and return its event id."""
        path = f"rooms/{room}/send/m.room.message/{uuid.uuid4().hex}"
        return str(self.call("PUT", path, {"msgtype": "m.text", "body": body, **content})["event_id"])

    def ask(self, room: str, body: str, *, expect: str = "", **content: Any) -> str:
        """Send a message, and return someone else's next one that holds ``expect``."""
        since = len(self.messages(room))
        self.say(room, body, **content)
        return str(self.wait_for_message(room, expect, since)["content"]["body"])

    def messages(self, room: str) -> list[dict[str, Any]]:
        """The room's messages, oldest first."""
        events = self.call("GET", f"rooms/{room}/messages", dir="f", limit=1000)["chunk"]
        return [event for event in events if event["type"] == "m.room.message"]

    def wait_for_message(self, room: str, holding: str = "", since: int = 0) -> dict[str, Any]:
        def arrived() -> dict[str, Any] | None:
            theirs = (event for event in self.messages(room)[since:] if event["sender"] != self.id)
            return next((event for event in theirs if holding in event["content"].get("body", "")), None)

        return wait_for(arrived, f"a message in {room} holding {holding!r}", interval=0.2)

    def upload(self, content: bytes, mime: str) -> str:
        """Store a file, and return its mxc address."""
        response = self.request("POST", "media/v3/upload", content=content, headers={"Content-Type": mime})
        return str(response.json()["content_uri"])

    def download(self, mxc: str) -> bytes:
        return self.request("GET", f"client/v1/media/download/{mxc.removeprefix('mxc://')}").content


@dataclass(frozen=True)
class Synapse:
    url: str

    def register(self, display_name: str) -> MatrixUser:
        account = {
            "username": f"u{uuid.uuid4().hex[:10]}",
            "password": "x",
            "auth": {"type": "m.login.dummy"},
        }
        response = httpx.post(
            f"{self.url}/_matrix/client/v3/register", json=account, timeout=60, trust_env=False
        )
        login = response.raise_for_status().json()
        user = MatrixUser(login["user_id"], login["access_token"], self.url)
        user.call("PUT", f"profile/{user.id}/displayname", {"displayname": display_name})
        return user


def use_matrix(home: Home, bot: MatrixUser, home_room: str, *allowed: MatrixUser) -> None:
    """Connect a home's gateway to Matrix as ``bot``, admitting ``allowed``."""
    home.set_secrets(
        MATRIX_HOMESERVER=bot.homeserver,
        MATRIX_ACCESS_TOKEN=bot.token,
        MATRIX_USER_ID=bot.id,
        MATRIX_ALLOWED_USERS=",".join(user.id for user in allowed),
        MATRIX_HOME_ROOM=home_room,
    )


@contextmanager
def run_synapse(folder: Path) -> Iterator[Synapse]:
    port = free_port()
    listener = {
        "port": port,
        "bind_addresses": ["127.0.0.1"],
        "type": "http",
        "resources": [{"names": ["client"]}],
    }
    config = {
        "server_name": "localhost",
        "report_stats": False,
        "listeners": [listener],
        "database": {"name": "sqlite3", "args": {"database": ":memory:"}},
        "signing_key_path": "signing.key",
        "macaroon_secret_key": "tests",
        "trusted_key_servers": [],
        "federation_domain_whitelist": [],
        "enable_registration": True,
        "enable_registration_without_verification": True,
        "bcrypt_rounds": 4,
        **dict.fromkeys(("rc_message", "rc_registration", "rc_room_creation", "rc_media_create"), _UNLIMITED),
        "rc_joins": {"local": _UNLIMITED},
        "rc_invites": dict.fromkeys(("per_room", "per_user", "per_issuer"), _UNLIMITED),
    }
    (folder / "homeserver.yaml").write_text(json.dumps(config), encoding="utf-8")
    command = [
        str(environment("synapse", "matrix-synapse==1.163.2")),
        "-m",
        "synapse.app.homeserver",
        "-c",
        "homeserver.yaml",
    ]
    subprocess.run([*command, "--generate-keys"], cwd=folder, check=True, capture_output=True)
    synapse = Synapse(f"http://127.0.0.1:{port}")
    log_file = folder / "synapse.log"
    with log_file.open("wb") as log, subprocess.Popen(command, cwd=folder, stdout=log, stderr=log) as server:

        def is_up() -> bool:
            if server.poll() is not None:
                raise AssertionError(f"Synapse exited:\n{log_file.read_text(encoding='utf-8')}")
            with suppress(httpx.TransportError):
                return httpx.get(f"{synapse.url}/health", trust_env=False).is_success
            return False

        try:
            wait_for(is_up, "Synapse to start", interval=0.2)
            yield synapse
        finally:
            server.kill()
