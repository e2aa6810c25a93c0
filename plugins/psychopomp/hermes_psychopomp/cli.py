"""`hermes psychopomp`. Every `hermes` command builds its arguments, so the verbs are imported on use."""

import sys
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .verbs.requests import Request

_VERBS_OF_FLAGS = {
    **dict.fromkeys(("to", "channel", "subject", "on", "no-fallback", "own-card"), ("seal",)),
    **dict.fromkeys(("shares", "needed", "new-cards", "card-for"), ("kit",)),
    "json": ("doctor",),
    "language": ("seal", "invite"),
    "file": ("seal", "attach"),
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("words", nargs="*", help="a verb and what it needs; `help` lists the verbs")
    parser.add_argument("--json", action="store_true", help="for `doctor`: print the checks as JSON")
    parser.add_argument("--language", default="", help="for `seal` and `invite`: the one that they read")
    letter = parser.add_argument_group("seal")
    letter.add_argument("--to", metavar="NAME", help="whom the letter is for")
    letter.add_argument("--channel", default="", help="platform:chat-id, or the name of a witness")
    letter.add_argument("--subject", default="", help="shown on the envelope, so it is not sealed")
    letter.add_argument("--on", default="", metavar="DAY", help="a day that it waits for, such as 2034-03-14")
    letter.add_argument(
        "--no-fallback", action="store_true", help="never hand it to a witness, even if its channel fails"
    )
    letter.add_argument(
        "--own-card",
        action=BooleanOptionalAction,
        help="in a kit, it needs its recipient's own card too (the default with --no-fallback)",
    )
    parser.add_argument(
        "--file", action="append", default=[], help="a photo, a voice note or a document; repeat it for more"
    )
    kit = parser.add_argument_group("kit")
    kit.add_argument("--shares", type=int, metavar="N", help="how many cards to make")
    kit.add_argument("--needed", type=int, metavar="M", help="how many of them together open the kit")
    kit.add_argument("--new-cards", action="store_true", help="replace the cards that you have handed out")
    kit.add_argument("--card-for", default="", metavar="NAME", help="replace a recipient's own card")


def _doctor(request: "Request", *, as_json: bool) -> int:
    """It runs without readable settings or data, since those are what it checks."""
    from ._shared.doctor.checks import print_report
    from .commands import owner_service
    from .doctor import diagnose

    if request.caller.origin != "local":
        owner_service(request)
    return print_report(diagnose(), as_json)


def shell_command(args: Namespace) -> int:
    from ._shared.hermes.caller import current_caller
    from .commands import HELP, answer, owner_service
    from .model.refusal import Refusal
    from .verbs import book_shell as book
    from .verbs import kit
    from .verbs import letters_shell as letters
    from .verbs.requests import Request

    verb, rest = "".join(args.words[:1]).lower(), " ".join(args.words[1:])
    request = Request(current_caller(), "a command at the terminal")
    try:
        for flag, verbs in _VERBS_OF_FLAGS.items():
            if getattr(args, flag.replace("-", "_")) and verb not in verbs:
                raise Refusal(f"--{flag} belongs to `{'` and `'.join(verbs)}`.")
        if run := (book.VERBS | letters.VERBS | {"kit": kit.in_a_shell}).get(verb):
            print(run(owner_service(request), rest, args))
        elif verb == "doctor" and not rest:
            return _doctor(request, as_json=args.json)
        elif verb == "help":
            differences = "In a shell, the verbs follow `hermes psychopomp`, and these differ:"
            print(HELP, "", differences, book.HELP, letters.HELP, kit.SHELL_HELP, sep="\n")
        else:
            reply = answer(
                " ".join([*args.words, *(["in", args.language] if args.language else [])]), request
            )
            text = reply.whole.replace("Send: /psychopomp confirm", "Run: hermes psychopomp confirm")
            print(text, file=sys.stderr if reply.is_refusal else sys.stdout)
            return int(reply.is_refusal)
    except (Refusal, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    return 0
