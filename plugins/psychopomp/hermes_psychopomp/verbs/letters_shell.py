"""The verbs about letters and backups that need an editor, a file or a passphrase."""

import getpass
import sys
from argparse import Namespace

from .._shared.storage import exported
from .._shared.storage.files import write_atomically
from ..actions import backup, original
from ..actions.decoder import INSTALLED
from ..actions.service import Service
from ..model.refusal import Refusal
from .requests import ShellVerb
from .terminal import decoded, target_of, uploads_from, with_words
from .writing import begin, receipt

HELP = """\
seal --to NAME [--channel CHANNEL] [--subject TEXT] [--on DAY] [--language LANGUAGE] [--file FILE]
  [--no-fallback] [--own-card]: from stdin or your editor
attach NAME-OR-ID --file FILE: add a photo, a voice note or (to a letter) a document
export FILE: a full backup, encrypted under a passphrase
import [FILE]: a backup, or the original plugin's data"""


def _seal(service: Service, rest: str, args: Namespace) -> str:
    if not args.to or rest:
        raise Refusal(
            "Say it like this: hermes psychopomp seal --to NAME (put a name with spaces in quotes)."
        )
    address = {"channel": args.channel, "subject": args.subject, "fallback": not args.no_fallback}
    address["day"], address["language"], files = args.on, args.language, uploads_from(service, args.file)
    address["own_card"] = args.own_card
    envelope = service.envelope_for(args.to, **address)
    if sys.stdin.isatty():
        print(envelope.route, envelope.whose, flush=True)
    return with_words(lambda words: receipt(service.seal(args.to, words, files=files, **address), words))


def _attach(service: Service, wanted: str, args: Namespace) -> str:
    if not (wanted and args.file):
        raise Refusal("Say it like this: hermes psychopomp attach NAME-OR-ID --file FILE")
    return begin(service, "attach", wanted, uploads_from(service, args.file))[1]


def _passphrase(*, is_new: bool = False) -> str:
    if not sys.stdin.isatty():
        return decoded(sys.stdin.buffer.readline(4096))
    passphrase = getpass.getpass("Passphrase for the backup: ")
    if is_new and getpass.getpass("Once more: ") != passphrase:
        raise Refusal("The two differ, so nothing was written.")
    return passphrase


def _heic(service: Service, *_: object) -> str:
    service.install_decoder()
    return INSTALLED


def _export(service: Service, path: str, _: Namespace) -> str:
    target = target_of(path, f"psychopomp-{service.profile.day_of(service.profile.clock())}.json")
    if target.exists():
        raise Refusal(f"{target} exists. Choose another name, so that no earlier backup is lost.")
    content, notes = backup.export_in_pieces(service.profile, lambda: _passphrase(is_new=True))
    exported.note(service.profile.folder, target)
    write_atomically(target, content)
    return "\n".join([f"Your backup is in {target}", *notes])


def _import(service: Service, path: str, _: Namespace) -> str:
    source = target_of(path or str(service.profile.folder), original.FILE)
    if not source.is_file():
        raise Refusal(f"There is no {source}. Name a backup, or the original plugin's {original.FILE}.")
    return "\n".join(backup.import_file(service, source, _passphrase))


VERBS: dict[str, ShellVerb] = {
    "seal": _seal,
    "attach": _attach,
    "heic": _heic,
    "export": _export,
    "import": _import,
}
