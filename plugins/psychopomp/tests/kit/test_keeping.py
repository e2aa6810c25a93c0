"""The kit in ``kit_folder``, and the heartbeat."""

import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from kit_reader import code_on, readable
from world import ADA, LETTER, PAGE, World

from hermes_psychopomp._shared.storage.files import locked
from hermes_psychopomp.delivery import heartbeat
from hermes_psychopomp.model.refusal import Refusal
from hermes_psychopomp.model.state import HOUR
from hermes_psychopomp.storage.profile import KEEPER_LOCK


def tick(world, seconds=30):
    world.tick(seconds)
    for chore in (world.keeper.chores.kit, world.keeper.chores.heartbeat):
        if chore.thread:
            chore.thread.join()


@pytest.fixture
def synced(tmp_path):
    (tmp_path / "drive").mkdir()
    return tmp_path / "drive/synced"


@pytest.fixture
def kept(world, tmp_path, synced):
    """Reads the kit that a gateway keeps."""
    made = world.service.make_kit(tmp_path / "cards", 1, 1)
    world.configure(kit_folder=str(synced))
    tick(world)
    assert list(synced.iterdir()) == [synced / made.path.name]
    return lambda: readable(synced / made.path.name, [code_on(made.card_paths[0])]).decode()


def test_what_is_written_arrives_within_the_hour_and_what_is_taken_back_leaves_at_once(world, kept, synced):
    service = world.service
    with locked(world.folder / KEEPER_LOCK):
        page = service.write_page("Later", "A later page.")
        tick(world)
        assert "A later page." not in kept() and "within an hour" in service.status().kit.sentence
        tick(world, HOUR)
        assert "A later page." in kept() and not service.status().kit.is_stale
        assert world.state.silence, "the gateway's own work is no sign of life"

        assert "replaced at once" in (said := service.still_held(page.id)) and "still be read" not in said
        assert "cards on 15 January 2027" in service.still_held("Sam")
        service.edit_page(page.id, kept_back=True), service.withdraw("Sam")
        service.require_own_card("Mia", is_required=True)
        tick(world, 1)
        assert PAGE in kept() and not any(words in kept() for words in ("A later", "the boat", LETTER))
    service.delete_page(service.pages()[0].id)
    assert PAGE not in kept(), "without a gateway, the command itself replaces it"


def test_no_card_is_written_there_and_new_cards_leave_one_kit(world, kept, synced, tmp_path):
    world.service.require_own_card("Mia", is_required=True)
    for folder in (synced, synced / "cards"):
        with pytest.raises(Refusal, match="No card may lie"):
            world.service.make_kit(folder, new_cards=True)
    assert not world.service.make_kit(synced).own_card_paths
    made = world.service.make_kit(tmp_path / "new", new_cards=True)
    tick(world)
    assert list(synced.iterdir()) == [synced / made.path.name]
    shutil.copy(made.card_paths[0], synced)
    assert any("A card lies in" in warning for warning in world.service.status().warnings)


def test_the_owner_hears_once_of_a_drive_that_is_gone_and_once_of_its_return(world, kept, synced):
    shutil.rmtree(synced.parent)
    for _ in range(3):
        tick(world, HOUR)
    assert len(world.texts(ADA, "could not be replaced")) == 1
    assert any("could not be replaced" in warning for warning in world.service.status().warnings)
    synced.parent.mkdir()
    tick(world, HOUR), tick(world)
    assert LETTER in kept() and len(world.texts(ADA, "up to date again")) == 1


def test_an_old_copy_of_the_data_puts_no_withdrawn_letter_back(world, kept, synced, tmp_path):
    copy = World(shutil.copytree(world.folder, tmp_path / "copy"), kit_folder=str(synced))
    (copy.folder / "kit-folder.json").unlink()
    world.service.withdraw("Mia")
    tick(copy, HOUR)
    assert LETTER not in kept()


def test_a_lost_key_does_not_cost_the_kept_kit_its_letters(world, kept):
    world.profile.keys.path.unlink()
    world.service.write_page("Later", "A later page.")
    tick(world, HOUR)
    assert LETTER in kept()


@pytest.fixture
def monitor():
    """It answers as Healthchecks and Uptime Kuma do."""
    answers = {
        "/gone": (200, b"OK (not found)"),
        "/api/push/gone": (404, b'{"ok":false,"msg":"Monitor not found or not active."}'),
        "/moved": (302, b""),
    }

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.calls.append((self.path, sorted(self.headers)))
            status, body = answers.get(self.path, (200, b"OK"))
            self.send_response(status), self.send_header("Location", "/elsewhere"), self.end_headers()
            self.wfile.write(body)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.calls, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_the_heartbeat_goes_only_while_watch_is_kept(world, monitor, caplog):
    def calls():
        monitor.calls.clear()
        tick(world, heartbeat.GAP), tick(world, 30)
        return monitor.calls

    caplog.set_level("DEBUG")
    world.configure(heartbeat_url=f"{monitor.url}/api/push/s3cret?status=up&msg=OK&ping=")
    assert calls() == [("/api/push/s3cret?status=up&msg=OK&ping=", ["Host", "User-Agent"])]
    assert heartbeat.calls(world.profile).succeeded_at == world.calendar - 30 and "s3cret" not in caplog.text
    world.post.platforms.remove("telegram")
    assert not calls()
    world.post.platforms.add("telegram")
    assert calls()
    world.service.rest()
    assert not calls()
    world.service.watch()
    world.profile.store.path.write_bytes(b"broken")
    assert not calls()


@pytest.mark.parametrize(
    ("path", "cause"), [("/gone", "not found"), ("/api/push/gone", "404"), ("/moved", "redirects")]
)
def test_a_call_that_did_not_count_is_no_success(world, monitor, path, cause):
    world.configure(heartbeat_url=monitor.url + path)
    tick(world)
    calls = heartbeat.calls(world.profile)
    assert cause in calls.failure and not calls.succeeded_at and len(monitor.calls) == 1
