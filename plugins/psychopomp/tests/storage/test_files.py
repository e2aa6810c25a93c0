"""Photos and voice notes: what is taken, where it lies, and when it goes."""

import io
import json

import pytest
from PIL import Image
from samples import WILL, heic, mp4, photo, voice, webm
from world import LEO, MIA, World, files_holding

from hermes_psychopomp.actions import backup
from hermes_psychopomp.model.attachments import LARGEST_FILE, accept
from hermes_psychopomp.model.refusal import Refusal
from hermes_psychopomp.storage import records


def stored(world):
    return sorted(path.name for path in world.folder.glob("files/*"))


def files_of(world, to):
    [envelope] = [envelope for envelope in world.state.envelopes if envelope.to == to]
    return [
        world.profile.keys.open_file(envelope, file, world.profile.store.files) for file in envelope.files
    ]


def test_a_photo_is_kept_upright_and_fitted_and_without_its_place():
    exif = Image.Exif()
    exif[0x0112], exif[0x010E] = 6, "Elm Road"
    upload = accept(photo(size=(3200, 1600), exif=exif, comment="Elm Road"), "application/octet-stream")
    assert Image.open(io.BytesIO(upload.content)).size == (800, 1600) and b"Elm Road" not in upload.content


@pytest.mark.parametrize("kind", ["PNG", "WEBP", "GIF"])
def test_a_transparent_picture_lies_on_white(kind):
    Image.new("RGBA", (8, 8)).save(file := io.BytesIO(), kind)
    assert Image.open(io.BytesIO(accept(file.getvalue()).content)).getpixel((0, 0)) == (255, 255, 255)


@pytest.mark.parametrize(
    ("content", "declared", "cause"),
    [
        (b"<svg onload='x'/>", "image/png", "not a photo"),
        (b"", "", "not a photo"),
        (photo(size=(400, 400))[:900], "image/jpeg", "damaged or incomplete"),
        (b"\0\0\0\x18ftypmp42", "video/mp4", "not videos"),
        (webm("V_VP9", "A_OPUS"), "audio/webm", "not videos"),
        (mp4(b"soun", b"vide"), "", "not videos"),
        (heic()[:-20], "image/heic", "damaged or incomplete"),
        (b"OggS".ljust(LARGEST_FILE + 1), "audio/ogg", "20 MB"),
        (photo(kind="GIF").replace(b"\x40\x00\x30\x00", b"\xff\xff\xff\xff"), "", "80 megapixels"),
    ],
    ids=["svg", "empty", "cut", "video", "webm", "mp4", "heic", "large", "pixels"],
)
def test_other_files_are_refused_by_their_cause(content, declared, cause):
    with pytest.raises(Refusal, match=cause):
        accept(content, declared)


def test_a_file_is_known_by_what_it_holds_whatever_its_label():
    assert accept(webm("A_OPUS"), "video/webm").media_type == "audio/webm"
    assert accept(mp4(b"soun"), "video/mp4").media_type == "audio/mp4"
    assert accept(WILL, "image/png", "scan").name == "scan.pdf"
    exif = Image.Exif()
    exif[0x0112], exif[0x010E] = 6, "Elm Road"
    upload = accept(heic((128, 64), exif=exif.tobytes()), "application/octet-stream", "IMG_1.HEIC")
    assert Image.open(io.BytesIO(upload.content)).size == (64, 128) and b"Elm Road" not in upload.content
    assert accept(photo(kind="AVIF")).media_type == "image/jpeg"


def test_a_document_and_its_name_are_sealed_and_arrive_as_an_attachment(world):
    names = ["C:\\Ada\\Testament é?.PDF", "../\u202eaccounts.xlsx", "ü" * 300 + ".txt"]
    documents = [
        accept(content, "", name) for content, name in zip([WILL, b"PK", b"\xff\xfeh"], names, strict=True)
    ]
    world.service.amend_letter("Mia", files=documents)
    assert not files_holding(world.folder, "cottage", "Testament")
    with pytest.raises(Refusal, match="Put a document in a letter"):
        world.service.write_page("", "My will.", files=documents)
    for name in ("will.pdf.exe", "will.html", "will.pdf"):
        with pytest.raises(Refusal, match="cannot keep it"):
            accept(b"MZ", "", name)
    world.wait(days=39)
    world.says(LEO, world.code())
    world.wait(days=2)
    arrived = {sent.file: sent.content for sent in world.post.sent if sent.address == MIA and sent.file}
    assert arrived == {"Testament é-.pdf": WILL, "accounts.xlsx": b"PK", "ü" * 75 + ".txt": b"\xff\xfeh"}


def test_a_letters_files_are_encrypted_open_only_with_it_and_go_with_it(world):
    world.service.seal("Raj", "", files=[accept(voice())])
    world.service.amend_letter("Raj", files=[picture := accept(photo())])
    assert files_of(world, "Raj") == [voice(), picture.content]
    assert not files_holding(world.folder, "the kitchen", "JFIF")
    mia, _, raj = world.state.envelopes
    with pytest.raises(Refusal, match="damaged"):
        world.profile.keys.open_file(mia, raj.files[0], world.profile.store.files)
    world.service.withdraw("Raj")
    assert not stored(world)


def test_a_photo_stays_until_its_last_page_goes_and_never_enters_the_spare_copy(world):
    first, second = (world.service.write_page("", "At sea.", files=[accept(photo())]) for _ in range(2))
    world.profile.store.files.scaled(first.files[0], 16)
    world.service.delete_page(first.id)
    assert len(stored(world)) == 2 and {p.parent.name for p in files_holding(world.folder, "JFIF")} == {
        "files"
    }
    world.service.delete_page(second.id)
    assert not stored(world)


def test_past_a_limit_nothing_is_kept(world, monkeypatch):
    before = world.state.envelopes
    with pytest.raises(Refusal, match="can have 10"):
        world.service.seal("Raj", "Listen.", files=[accept(voice())] * 11)
    monkeypatch.setattr(records, "MOST_STORED", 5000)
    with pytest.raises(Refusal, match="no room"):
        world.service.seal("Raj", "Listen.", files=[accept(voice())] * 2)
    with pytest.raises(Refusal), world.profile.writing() as (_, transaction):
        transaction.attach([accept(voice())])
        raise Refusal
    assert not stored(world) and world.state.envelopes == before


def test_a_repeated_request_seals_one_letter_with_the_later_words(world):
    for words in ("Listen.", "Listen, please."):
        sealed = world.service.seal("Raj", words, files=[accept(voice())], request="once")
    with world.profile.reading() as (watch, transaction):
        assert world.profile.keys.open(watch.waiting[-1], transaction.sealed(sealed.envelope.id)) == words
    assert files_of(world, "Raj") == [voice()] and len(stored(world)) == 1


@pytest.mark.slow
@pytest.mark.parametrize("way", ["as written", "reformatted", "the spare copy"])
def test_files_move_to_another_machine(world, tmp_path, way):
    world.service.seal("Raj", "Listen.", day="2034-03-14", files=[accept(voice())])
    page = world.service.write_page("For me", "The doctor.", kept_back=True, files=[accept(photo())])
    file, elsewhere = tmp_path / "backup.json", World(tmp_path)
    if way == "the spare copy":
        file = world.profile.store.spare
        elsewhere.profile.keys.add(world.profile.keys.private_keys().values())
    else:
        text = backup.export(world.profile, lambda: "correct horse")[0].decode()
        assert list(json.loads(text)) == ["format", "version", "salt", "parts"]
        file.write_text(
            text if way == "as written" else json.dumps(json.loads(text), indent=2), newline="\r\n"
        )
        assert not files_holding(tmp_path, "The doctor", "lighthouse", "telegram:", '"Raj"')
    backup.import_file(elsewhere.service, file, lambda: "correct horse")
    assert files_of(elsewhere, "Raj") == [voice()] and elsewhere.state.envelopes == world.state.envelopes
    assert elsewhere.service.page(page.id) == page and stored(elsewhere) == stored(world)


@pytest.mark.slow
def test_a_backup_mends_a_damaged_file_and_one_cut_short_gives_what_it_has(world, tmp_path):
    [file] = world.service.write_page("", "At sea.", files=[accept(photo())]).files
    (path := tmp_path / "backup.json").write_bytes(
        whole := backup.export(world.profile, lambda: "12345678")[0]
    )
    (world.folder / "files" / file.id).write_bytes(b"rot")
    with pytest.raises(Refusal, match="missing or damaged"):
        world.profile.store.files.read(file)
    backup.import_file(world.service, path, lambda: "12345678")
    assert world.profile.store.files.read(file)
    path.write_bytes(whole[:-100])
    report = " ".join(backup.import_file(World(tmp_path).service, path, lambda: "12345678"))
    assert "2 pages and 2 letters" in report and "1 of your photos and other files cannot be found" in report


def test_the_files_of_a_database_that_was_set_aside_are_kept(world, tmp_path):
    (old := tmp_path / "spare.json").write_bytes(world.profile.store.spare.read_bytes())
    [file] = world.service.write_page("", "At sea.", files=[accept(photo())]).files
    world.profile.store.path.write_bytes(b"broken"), world.profile.store.spare.write_bytes(b"broken")
    backup.import_file(world.service, old, str)
    assert stored(world) == [file.id]
