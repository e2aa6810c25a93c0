"""``hermes chat-recorder``. Hermes imports this to build its parser, so each action imports what it needs."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from ._shared.settings.parsers import SettingsError

if TYPE_CHECKING:
    from .search.catalog import Catalog, Progress
    from .settings import Archive, Settings


def add_arguments(parser: ArgumentParser) -> None:
    from ._shared.search import meaning_command

    parser.set_defaults(act=_status)
    actions = parser.add_subparsers(dest="action", metavar="ACTION")
    actions.add_parser("status", help="where the vault is, what it holds, and what is being captured")

    doctor = actions.add_parser(
        "doctor", help="check that everything works, and say how to mend what does not"
    )
    doctor.add_argument("--json", action="store_true", help="print JSON")
    doctor.set_defaults(act=_doctor)

    search = actions.add_parser("search", help="find messages by keywords, a quoted phrase or a question")
    search.add_argument("words", nargs="*", metavar="WORDS")
    search.add_argument("--limit", type=int, default=10, metavar="N", help="how many to show (10)")
    search.add_argument("--chat", default="", help="a chat's title, folder or id, or a platform")
    search.add_argument("--person", default="", help="a sender's name or id, or me")
    for flag, meaning in ("--since", "from"), ("--until", "up to"), ("--on", "only in"):
        search.add_argument(flag, default="", metavar="DATE", help=f"{meaning} this day, month or year")
    search.add_argument("--sort", default="", choices=("best", "newest", "oldest"), help="the order (best)")
    search.add_argument("--json", action="store_true", help="print JSON")
    search.set_defaults(act=_search)

    chats = actions.add_parser("chats", help="list the chats and people, and who may be the same person")
    chats.set_defaults(act=_chats)
    link = actions.add_parser("link", help="declare that several accounts or names are one person")
    link.add_argument("names", nargs="+", metavar="WHO", help="me, a name, or an account such as telegram:43")
    link.set_defaults(act=_link)
    unlink = actions.add_parser("unlink", help="make an account a person of its own again")
    unlink.add_argument("account", metavar="ACCOUNT")
    unlink.set_defaults(act=_link)

    actions.add_parser("index", help="bring the search index up to date now").set_defaults(act=_index)
    meaning_command.add_parser(actions).set_defaults(act=_meaning)

    bring = actions.add_parser("import", help="bring in past chats from an app's export, a mailbox or Hermes")
    bring.add_argument("path", metavar="PATH", help="an export's file or folder, or the word hermes")
    bring.add_argument("--dry-run", action="store_true", help="count, and write nothing")
    bring.add_argument("--title", default="", help="the chat's title, instead of the one in the export")
    bring.add_argument(
        "--date-order", type=str.lower, choices=("dmy", "mdy", "ymd"), help="of a WhatsApp export's dates"
    )
    bring.add_argument(
        "--timezone", metavar="ZONE", help="of the device that made a WhatsApp or Signal export"
    )
    bring.add_argument("--unprompted", action="store_true", help="also take what the bot sent unasked")
    bring.add_argument(
        "--into", default="", metavar="CHAT", help="the vault's chat that this export continues"
    )
    bring.add_argument(
        "--bulk", action="store_true", help="also take newsletters, lists, spam, bin and drafts"
    )
    bring.set_defaults(act=_import)

    export = actions.add_parser("export", help="write chats as a site that opens from disk")
    export.add_argument("folder", metavar="FOLDER", help="a new or empty folder, or an earlier export")
    export.add_argument("--chat", action="append", default=[], help="only this chat: its id, title or folder")
    export.add_argument("--me", default="", metavar="NAME", help="whose messages stand on the right")
    export.add_argument(
        "--everything", action="store_true", help="keep what was deleted or edited, and photos' places"
    )
    export.set_defaults(act=_export)

    repair = actions.add_parser("repair", help="run failed downloads, transcriptions and descriptions again")
    repair.set_defaults(act=_repair)

    forget = actions.add_parser("forget", help="remove a chat, a person or old days from the vault for good")
    forget.add_argument("--chat", default="", help="a chat's id, title or folder")
    forget.add_argument("--person", default="", help="a name, or an id such as telegram:43")
    forget.add_argument(
        "--before", default="", metavar="DATE", help="only what is older than this day, month or year"
    )
    forget.add_argument("--yes", "-y", action="store_true", help="do not ask")
    forget.set_defaults(act=_forget)


def run(arguments: Namespace) -> int:
    from .people.linking import Unclear
    from .search.filters import SearchError

    try:
        return int(arguments.act(arguments))
    except (SettingsError, OSError, SearchError, Unclear) as error:
        print(error, file=sys.stderr)
        return 1


def _status(_: Namespace) -> int:
    from .doctor import print_status

    return print_status()


def _doctor(arguments: Namespace) -> int:
    from ._shared.doctor.checks import print_report
    from .doctor import diagnose

    return print_report(diagnose(), as_json=arguments.json)


def _search(arguments: Namespace) -> int:
    from .search import shell

    with shell.progress_bar() as progress:
        archive = _archive(progress)
        return shell.search(arguments, archive.catalog, archive.view)


def _chats(_: Namespace) -> int:
    from .search import answers, shell, showing
    from .search.filters import Filters

    with shell.progress_bar() as progress:
        archive = _archive(progress)
        print(showing.as_overview(answers.overview(archive.catalog, Filters(), archive.view, sys.maxsize)))
    return 0


def _link(arguments: Namespace) -> int:
    from .people import linking
    from .search.showing import harmless

    archive = _archive()
    data, people = archive.catalog.data, archive.catalog.directory(archive.view).people
    is_link = "names" in arguments
    print(
        harmless(
            linking.link(data, people, arguments.names)
            if is_link
            else linking.unlink(data, people, arguments.account)
        )
    )
    return 0


def _index(_: Namespace) -> int:
    from . import settings
    from .search import shell

    with shell.progress_bar() as progress:
        return shell.index(_catalog(settings.load(), progress), progress)


def _meaning(arguments: Namespace) -> int:
    from ._shared.search import meaning_command

    catalog = _catalog(_owners_settings())
    return meaning_command.run(arguments, catalog.meaning, catalog.rebuild)


def _import(arguments: Namespace) -> int:
    from zoneinfo import ZoneInfo

    from ._shared.hermes.host import hermes_home, typed_part
    from .host import is_silence
    from .imports import command
    from .imports.model import Hints
    from .settings import zone_name

    settings = _owners_settings()
    try:
        zone = ZoneInfo(zone_name(arguments.timezone)) if arguments.timezone else None
    except ValueError as accepted:
        print(f"--timezone must be {accepted}, not {arguments.timezone!r}.", file=sys.stderr)
        return 2
    is_history = arguments.path.lower() == "hermes"
    path = hermes_home() / "state.db" if is_history else Path(arguments.path).expanduser()
    if is_history and not path.exists():
        print("This Hermes has no history yet, so there is nothing to import.")
        return 0
    hints = Hints(
        arguments.title.strip(),
        arguments.date_order or "",
        zone,
        into=arguments.into.strip(),
        is_dry_run=arguments.dry_run,
        keeps_unprompted=arguments.unprompted,
        keeps_bulk=arguments.bulk,
        typed_in=typed_part,
        is_silence=is_silence,
    )
    return command.run(path, settings.open_vault(), settings, hints)


def _export(arguments: Namespace) -> int:
    from .exports import command
    from .people import links

    archive = _archive()
    settings, folder = archive.settings, Path(arguments.folder).expanduser()
    return command.run(
        settings.root,
        folder,
        arguments.chat,
        settings.is_named_by,
        data=archive.catalog.data,
        links=links.read(archive.catalog.data),
        owners=archive.view.owners,
        me=arguments.me,
        keeps_everything=arguments.everything,
    )


def _repair(_: Namespace) -> int:
    from . import host
    from .recording import upkeep

    settings = _owners_settings()
    return upkeep.repair(settings.open_vault(), settings.attachment_limit, host.read_words)


def _forget(arguments: Namespace) -> int:
    from functools import partial

    from .forgetting import shell
    from .forgetting.plan import Wish

    archive = _archive()
    settings, chat, person = archive.settings, arguments.chat.strip(), arguments.person.strip()
    if not (chat or person or arguments.before):
        print("Say what to forget, with --chat, --person or --before.", file=sys.stderr)
        return 2
    before = shell.start_of(arguments.before, settings.zone) if arguments.before else None
    wish = Wish(partial(settings.is_named_by, chat) if chat else None, person, before)
    return shell.forget(
        settings.open_vault(), wish, archive.catalog, archive.view.owners, is_confirmed=arguments.yes
    )


def _archive(progress: "Progress | None" = None) -> "Archive":
    from .settings import Archive

    settings = _owners_settings()
    return Archive(settings, _catalog(settings, progress))


def _catalog(settings: "Settings", progress: "Progress | None" = None) -> "Catalog":
    from . import PLUGIN_ID
    from ._shared.hermes.host import data_dir
    from .search.catalog import Catalog

    return Catalog(settings.root, data_dir(PLUGIN_ID), settings.zone, progress)


def _owners_settings() -> "Settings":
    """The settings, unless the agent runs this command for someone other than the owner in private."""
    from . import settings
    from ._shared.hermes.caller import current_caller
    from ._shared.hermes.owners import refusal

    source = settings.new_source()
    current = settings.load(source)
    if reason := refusal(current_caller(), current.owners, source.where):
        raise PermissionError(reason)
    return current
