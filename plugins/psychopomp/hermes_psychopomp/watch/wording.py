"""Every message the watch sends. A witness may never have heard of Hermes, and may be grieving."""

from collections.abc import Sequence

CHECK_INS = 3

NOT_THE_CODE = (
    "That is not a code I am waiting for, so nothing has happened. "
    "If I sent you one, please use the one in my latest message."
)
NOT_THE_INVITATION = (
    "That is not an invitation I know. Please check the digits, or ask the person who invited you for a "
    "new one."
)
CODE_ALONE = (
    "Nothing has happened: a code counts only when it is the whole message. If you mean to use it, "
    "send it on its own, starting with PSY."
)
INVITATION_IN_PRIVATE = "Please send that to me in a private chat, where only you will read my messages."
STRANGERS_REST = (
    "There have been too many wrong codes, so for a day I am taking none from this chat. "
    "If I sent you a code, it still works in the chat where you received it."
)
WITNESS_RESTS = "Codes from this chat are resting for a day. Please send the newest one again tomorrow."
NEW_CODE_COMING = "That was the fifth wrong try, so I have retired your code. A new one is on its way."
ALREADY_CONFIRMED = "Thank you. It has already been confirmed, and there is nothing more you need to do."
ALREADY_A_WITNESS = "You are already a witness here. That invitation is for someone else."
OWNER_SENT_INVITATION = "That is for your witness to send me, from their own account. Forward it to them."
OWNER_SENT_CODE = "You are here, so no code is live and nothing will be carried."
TRY_LATER = "I cannot check codes just now, so nothing has happened. Please send it again later."
WAITING = (
    "Of course. Take the time you need: I will send nothing on your word until you give the code, and I "
    "will write again in two weeks."
)


def count(number: int, noun: str) -> str:
    return f"{number} {noun}" + ("" if number == 1 else "es" if noun.endswith("s") else "s")


def listed(names: Sequence[str], link: str = "and") -> str:
    return f" {link} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def _greeting(name: str, owner: str) -> str:
    return f"Hello {name}. I am Hermes, {owner}'s AI assistant."


def invitation(name: str, owner: str, where: str, code: str) -> str:
    return (
        f"{name}, I have something to ask you, and all is well. I am keeping a book of my life, and some "
        "letters, for the people I love. My AI assistant, Hermes, looks after them. If I ever fall silent "
        "for a long time, it will write to someone I trust and ask what has become of me. "
        "Would you be that person?\n\n"
        f"If so, send this code, on its own, in a private message to {where} within two weeks:\n\n"
        f"{code}\n\nThank you. {owner}".strip()
    )


def witness_welcome(name: str, owner: str) -> str:
    return (
        f"{_greeting(name, owner)} Thank you for agreeing to be {owner}'s witness. There is nothing to do "
        "today.\n\n"
        f"If {owner} ever stops answering me for a long time, I will write to you here and ask you to find "
        "out how they are. Nothing they have left with me is sent until a witness says so. "
        "Please keep this chat.\n\n"
        f"I live on a computer, and computers can stop. Ask {owner} where they keep a spare copy."
    )


def witness_joined(name: str, account: str) -> str:
    return (
        f"{name} has accepted, from {account}, and is now your witness. "
        f"If that is not {name}, send /psychopomp remove {name}"
    )


def owner_hello() -> str:
    return "This is where I will check in if you ever go quiet. Any word from you is answer enough."


def witness_test(name: str, owner: str) -> str:
    return (
        f"{_greeting(name, owner)} All is well. {owner} asked me to make sure that I can still reach you. "
        "Please reply OK, so that I know I can hear you too."
    )


def nothing_needed(name: str, owner: str) -> str:
    return (
        f"Thank you, {name}. I can hear you, and nothing is needed from you now. I am {owner}'s assistant "
        "and cannot chat, but I will write here if I ever need your help."
    )


def check_in(number: int, days: int, witnesses: Sequence[str]) -> str:
    opening = (
        f"It has been {count(days, 'day')} since we last spoke, and I am thinking of you.",
        f"Still no word from you after {count(days, 'day')}. I hope that life is simply full.",
        f"This is my last check-in, after {count(days, 'day')} of quiet.",
    )[number - 1]
    then = f" If I hear nothing in three days, I will ask {listed(witnesses)} about you."
    return (
        f"{opening} Are you well? Any reply will do.{then if number == CHECK_INS else ''} "
        f"(Check-in {number} of {CHECK_INS})"
    )


def unreachable(name: str, owner: str) -> str:
    return (
        f"{_greeting(name, owner)} I cannot reach {owner}: for two weeks my messages have not gone through. "
        "It may be no more than a closed account. If you are in touch, please ask them to write to me, or "
        "reply FINE. Otherwise I will write again in two weeks."
    )


def deaf(name: str, owner: str) -> str:
    return (
        f"{_greeting(name, owner)} I cannot reach {owner}: for two weeks I have had no connection to the "
        "chat service that we use. This is a fault on my side and says nothing about them, but I cannot "
        f"keep watch until it is mended. Please tell {owner}, or whoever looks after their computer."
    )


def paused(reason: str) -> str:
    return f"⚠ I cannot keep watch for you just now. {reason}"


def stopped(name: str) -> str:
    return (
        f"Hello {name}. I am Hermes, the AI assistant whose witness you agreed to be. Something is wrong "
        "with my own files, and I cannot deliver all that was left with me until it is mended. This is no "
        "news of the person who chose you. Please ask them, or whoever looks after their computer, to run: "
        "hermes psychopomp doctor"
    )


def choices(owner: str) -> str:
    return (
        f"• If {owner} is well, reply FINE.\n"
        "• If you need time, or they are ill or away, reply WAIT.\n"
        f"• Only if you know that {owner} has died, or will never be able to answer, send me the code on "
        "its own. I will then give you the Book they wrote and deliver their letters. That cannot be undone."
    )


def request(name: str, owner: str, days: int, *, is_reminder: bool, was_reached: bool) -> str:
    tried = "my three check-ins went unanswered" if was_reached else "my messages no longer reach them"
    lead = "This is a gentle reminder. " if is_reminder else ""
    return (
        f"{_greeting(name, owner)} {lead}{owner} chose you as the person I should turn to if they fell "
        f"silent. I have not heard from them for {count(days, 'day')}, and {tried}. There may be an "
        f"ordinary reason. Would you find out how they are?\n\n{choices(owner)}"
    )


def new_code(name: str, owner: str, *, is_resting: bool) -> str:
    rest = " After so many wrong tries, codes from this chat now rest for a day." if is_resting else ""
    return f"{name}, here is a new code. The old one no longer works.{rest}\n\n{choices(owner)}"


def with_code(text: str, code: str) -> str:
    return f"{text}\n\nThe code is {code}"


def guidance(owner: str) -> str:
    return f"All I know is that {owner} has not answered me for a long time.\n\n{choices(owner)}"


def guesses_rest(who: str) -> str:
    return f"Too many wrong codes came from {who}, so I am taking none from there for a day."


def invitations_retired(names: Sequence[str]) -> str:
    return (
        f"Five wrong invitation codes arrived, so I have retired the invitation for {listed(names)}. "
        f"For a new one, send /psychopomp invite {names[0]}"
    )


def _when(grace_hours: int) -> str:
    return f"in {count(grace_hours, 'hour')}" if grace_hours else "now"


def thanks(name: str, owner: str, grace_hours: int) -> str:
    undo = " If this was a mistake, reply FINE before then." if grace_hours else ""
    return (
        f"Thank you, {name}, and I am so sorry. I will carry {owner}'s words {_when(grace_hours)}. "
        f"The Book will come to the chat where I wrote to you.{undo}"
    )


def confirmed_to_owner(witness: str, grace_hours: int) -> str:
    return (
        f"{witness} has confirmed that you are gone, so I will carry your Book and letters "
        f"{_when(grace_hours)}. If you are reading this, reply with anything at all, and whatever has not "
        "yet gone will stay with me."
    )


def confirmed_to_witness(name: str, owner: str, witness: str) -> str:
    return (
        f"{_greeting(name, owner)} {witness} has answered my question about {owner}, and has asked me to "
        f"carry what they left. I am so sorry. {witness} will have the Book, and you need do nothing more. "
        f"If you know that {owner} is well, reply FINE at once."
    )


def book(name: str, owner: str) -> str:
    return (
        f"{name}, this is the Book that {owner} wrote, a page at a time, for the people they love. "
        "It is yours to keep, and to share with family and friends."
    )


def empty_book(name: str, owner: str) -> str:
    return f"{name}, {owner} left no pages to be shared, so there is no Book. Thank you for being there."


def _subject(subject: str) -> str:
    return f"\n\n{subject}" if subject else ""


def letter(to: str, owner: str, witness: str, subject: str) -> str:
    return (
        f"{_greeting(to, owner)} {owner} wrote you a letter, and asked me to bring it to you if a day came "
        f"when they could not. {witness} has told me that this day has come. I am so sorry. You can turn "
        f"to {witness}, and the letter will keep until you are ready. These are {owner}'s own words."
        f"{_subject(subject)}"
    )


def letter_to_pass_on(witness: str, owner: str, to: str, subject: str, *, has_failed: bool) -> str:
    why = "I have tried for a day and cannot reach them" if has_failed else "I have no address for it"
    return (
        f"{witness}, {owner} wrote this letter for {to}. {why}, so I am placing it in your hands. "
        f"Please see that it reaches {to}: it is meant for them alone.{_subject(subject)}"
    )


def letter_stuck(witness: str, owner: str, to: str) -> str:
    return (
        f"{witness}, {owner} left a letter for {to}, to be given to nobody else. I have not been able to "
        f"deliver it, and will keep trying. It may help if {to} sends me a message."
    )


def all_clear(name: str, owner: str, reason: str) -> str:
    return (
        f"{_greeting(name, owner)} Good news: {reason}. There is nothing you need to do, and any code I "
        "sent you no longer works. Thank you for being there."
    )


def glad(owner: str) -> str:
    return f"I am so glad. Thank you. I have stopped, and your code is void. Do ask {owner} to write to me."


def vouched(witness: str) -> str:
    return f"{witness} tells me that you are well, so I have started counting afresh. Do say hello."


def held(witness: str) -> str:
    return f"{witness} has asked me to wait, so nothing is being carried. I will ask again in two weeks."


def welcome_back(gone: Sequence[str]) -> str:
    carried = f"These letters have been carried: {listed(gone)}." if gone else "No letter has been carried."
    return f"It is good to hear from you. I have stopped, and your witnesses will know. {carried}"


def nudge(*, is_year: bool) -> str:
    if is_year:
        return (
            "Your Book has a year of pages in it. Shall we look back over them? Say “let's write my year in "
            "review”. It is also a good day for /psychopomp test witnesses"
        )
    return "Another week of your life has gone by. When you have a moment, say “let's write my page”."
