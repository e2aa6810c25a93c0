"""Every message the watch sends. A witness may never have heard of Hermes, and may be grieving."""

from collections.abc import Sequence
from datetime import date

CHECK_INS = 3
DAYS_TO_OBJECT = 3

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
ALREADY_CONFIRMED = (
    "Thank you. It has already been confirmed, so that code was not needed. Send BOOK for a copy of the "
    "Book, or STATUS to learn what has been delivered."
)
FROM_YOUR_OWN_CHAT = "That did not count. Please send the code in the chat where I wrote to you."
BOOK_COMING = "Of course. The Book is on its way to you."
HOW_TO_JOIN = (
    "Hello. I am Hermes, an AI assistant. If someone asked you to write to me, their message holds a code "
    "that begins with PSY-JOIN. Please send me that code, on its own. If it is more than two weeks old, "
    "ask them for a new one."
)
WHOLE_INVITATION = (
    "That did not count, because the digits are not enough. If you were invited, please send the whole "
    "code, beginning with PSY-JOIN."
)
LAST_ANSWER = "In case these messages are automatic, I will say less until tomorrow. I still read each one."
ALREADY_A_WITNESS = "You are already a witness here. That invitation is for someone else."
OWNER_SENT_INVITATION = "That is for your witness to send me, from their own account. Forward it to them."
OWNER_SENT_CODE = (
    "That code did not count: it came from the account that I watch over, and any message from here stops "
    "the count. A witness must write to me from their own account."
)
TRY_LATER = "I cannot check codes just now, so nothing has happened. Please send it again later."
NOT_KEPT = (
    "I cannot do that just now, so nothing was kept, and the model has not seen your words. "
    "`hermes psychopomp doctor` says what is wrong."
)
ARRIVED_WHILE_AWAY = (
    "Your letter or page arrived while I was not running, and was not kept. Please send it again."
)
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


def about_grace(grace_hours: int) -> str:
    if grace_hours:
        return (
            f"After a witness confirms, I wait {count(grace_hours, 'hour')}, in which you or any witness can "
            "still stop me."
        )
    return (
        "When a witness confirms, your letters go at once, and a mistake cannot be taken back. I recommend "
        "a day's grace, in which you or any witness can still stop me: "
        "`hermes config set plugins.entries.psychopomp.settings.grace_hours 24`"
    )


def witness_test(name: str, owner: str) -> str:
    return (
        f"{_greeting(name, owner)} This is only a test: {owner} asked me to make sure that I can still "
        "reach you. Please reply OK, so that I know I can hear you too."
    )


def nothing_needed(name: str, owner: str) -> str:
    return (
        f"Thank you, {name}. I can hear you. That is all I needed today, and I will write here if I ever "
        f"have to ask you about {owner}."
    )


def what_will_happen(name: str, owner: str, days: int | None) -> str:
    """``days`` until the witnesses are asked, or None while the watch rests."""
    plan = (
        f"My watch is switched off, so I will not send anything by myself. Whoever looks after {owner}'s "
        "computer can help."
        if days is None
        else f"What {owner} left with me is safe. I must first wait, and try to reach them. If I get no "
        f"answer, I will write to you here in about {count(days, 'day')} with a code, and you can tell me "
        f"then. Please do not write to me from {owner}'s phone or computer, as that starts the wait again."
    )
    return (
        f"Thank you, {name}. I cannot understand ordinary messages, so yours has changed nothing. If you "
        f"are writing because something has happened to {owner}, I am so sorry.\n\n{plan}\n\n"
        "If all is well, there is nothing to do."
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
    return (
        "That did not count as an answer, so nothing has changed. I am sorry: I can understand only the "
        "three typed replies below, and no voice note or picture. "
        f"All I know is that {owner} has not answered me for a long time.\n\n{choices(owner)}"
    )


def did_you_mean(word: str, owner: str) -> str:
    meaning = f"that {owner} is well" if word == "fine" else "that I should wait"
    return f"That has not counted yet, as I must be sure. Do you mean {meaning}? If so, reply {word.upper()}."


def asked_to_wait(name: str, owner: str, others: Sequence[str]) -> str:
    return (
        f"{name}, your code has not counted yet, because there is something you should know first: "
        f"{listed(others)} asked me to wait, and may know more about {owner}. Please speak to them if you "
        "can. If you are still sure, send the code again."
    )


def guesses_rest(who: str) -> str:
    return f"Too many wrong codes came from {who}, so I am taking none from there for a day."


def invitations_retired(names: Sequence[str]) -> str:
    return (
        f"Five wrong invitation codes arrived, so I have retired the invitation for {listed(names)}. "
        f"For a new one, send /psychopomp invite {names[0]}"
    )


def _when(grace_hours: int) -> str:
    return f"in {count(grace_hours, 'hour')}" if grace_hours else "now"


def _way_to_stop(grace_hours: int) -> str:
    if grace_hours:
        return "You need not reply. Until then, any message from you will make me pause and ask."
    return "If this is a mistake, reply STOP at once, and I will keep back whatever has not gone."


def thanks(name: str, owner: str, grace_hours: int) -> str:
    return (
        f"Thank you, {name}, and I am so sorry. I will carry {owner}'s words {_when(grace_hours)}. "
        f"The Book will come to the chat where I wrote to you. {_way_to_stop(grace_hours)}"
    )


def under_way(grace_hours: int) -> str:
    return f"Thank you. It is confirmed, and I will begin {_when(grace_hours)}. {_way_to_stop(grace_hours)}"


def _ways_on(owner: str) -> str:
    return (
        f"• If {owner} has died and you want me to go on, send the code below, on its own.\n"
        f"• If {owner} is alive, reply FINE.\n"
        "• If you are not sure, take your time."
    )


def hold_question(name: str, owner: str, *, is_new: bool = True) -> str:
    lead = (
        "I have paused, and nothing more will be sent for now. I cannot understand ordinary messages, so I "
        "pause in case you meant to stop me."
        if is_new
        else "I am still paused. Only a code can make me go on, and that was not one."
    )
    return (
        f"{name}, {lead} Shall I go on?\n\n{_ways_on(owner)} After {DAYS_TO_OBJECT} days without a word from "
        "you, another witness's code could also let me go on."
    )


def held_to_witness(name: str, owner: str, holder: str) -> str:
    return (
        f"{name}, a message came from {holder}, so I have paused, and nothing more will be sent for now. I "
        f"cannot tell whether it was meant to stop me. Please find out if you can. If {owner} is alive, "
        f"reply FINE. If they have died and I hear no more from {holder} for {DAYS_TO_OBJECT} days, you can "
        "then send the code below, on its own, and I will go on."
    )


def hold_reminder(name: str, owner: str, other_holders: Sequence[str]) -> str:
    whose = f"a message from {listed(other_holders)}" if other_holders else "your message"
    return (
        f"{name}, this is a gentle reminder that I paused after {whose}. What {owner} left is safe, and "
        f"will stay with me until a witness tells me to go on.\n\n{_ways_on(owner)}"
    )


def too_soon(name: str, holders: Sequence[str], days: int) -> str:
    return (
        f"Thank you, {name}. I cannot go on yet, because I paused after a message from {listed(holders)}, "
        f"and must leave time for an objection. If you are still sure in {count(days, 'day')}, please send "
        "your code again."
    )


def pressed(name: str, owner: str, witness: str, days: int) -> str:
    return (
        f"{name}, {witness} has asked me to go on. I am still paused because of your message, but in "
        f"{count(days, 'day')} {witness}'s code will be enough, unless you reply STOP.\n\n{_ways_on(owner)}"
    )


def lifted(name: str, grace_hours: int) -> str:
    return f"Thank you, {name}. I am so sorry. I will go on {_when(grace_hours)}. {_way_to_stop(grace_hours)}"


def going_on(name: str, owner: str, witness: str, grace_hours: int) -> str:
    return (
        f"{name}, {witness} has asked me to go on, so I will carry {owner}'s words {_when(grace_hours)}. "
        f"{_way_to_stop(grace_hours)}"
    )


def confirmed_to_owner(witness: str, grace_hours: int) -> str:
    return (
        f"{witness} has confirmed that you are gone, so I will carry your Book and letters "
        f"{_when(grace_hours)}. If that is wrong, reply with anything at all, and whatever has not yet gone "
        "will stay with me. Once they have gone, only /psychopomp watch stops a letter that waits for its "
        "day.\n\nIf you are family or a friend, I am so sorry. Please do not reply from this account."
    )


def confirmed_to_witness(name: str, owner: str, witness: str, grace_hours: int = 0) -> str:
    return (
        f"{_greeting(name, owner)} I am so sorry to bring you this. {witness} has answered my question, and "
        f"tells me that {owner} has died or will never be able to answer. I will carry what they left "
        f"{_when(grace_hours)}. {witness} will have the Book, and you can then send BOOK for a copy. "
        f"{_way_to_stop(grace_hours)}"
    )


def book(name: str, owner: str) -> str:
    return (
        f"{name}, this is the Book that {owner} wrote, a page at a time, for the people they love. "
        "It is yours to keep, and to share with family and friends."
    )


def book_taken_over(name: str, owner: str) -> str:
    return f"{book(name, owner)} It comes to you because I could not reach the witness who was to have it."


def empty_book(name: str, owner: str) -> str:
    return f"{name}, {owner} left no pages to be shared, so there is no Book. Thank you for being there."


def _spelled(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def book_stands(bearer: str, *, has_gone: bool) -> str:
    return f"The Book {'was sent to' if has_gone else 'has not yet reached'} {bearer}."


def letter_stands(to: str, has_gone: bool, via: str, day: date | None) -> str:
    if has_gone:
        return f"The letter to {to} was " + (f"given to {via} to pass on." if via else "sent.")
    return f"The letter to {to} " + (f"waits for {_spelled(day)}." if day else "has not gone yet.")


def how_it_stands(name: str, report: str, *, can_stop: bool) -> str:
    stop = " To keep back what has not gone, reply STOP." if can_stop else ""
    return (
        f"{name}, I cannot understand ordinary messages, but this is how things stand.\n\n{report}\n\n"
        f"I know only what was sent, and not what was read. For a copy of the Book, reply BOOK.{stop}"
    )


def still_held(holders: Sequence[str], report: str) -> str:
    return f"I paused after a message from {listed(holders)}, and can send nothing for now.\n\n{report}"


def too_late(owner: str, report: str) -> str:
    return (
        f"I am so sorry. Everything has already gone, and I cannot take it back.\n\n{report}\n\n"
        f"If {owner} is alive, please tell these people. {owner} can start my watch again with "
        "/psychopomp watch"
    )


def who_this_is(owner: str, witnesses: Sequence[str], confirmer: str) -> str:
    why = (
        f" I sent it because {confirmer} told me that the time had come. I am so sorry." if confirmer else ""
    )
    turn = f" Please turn to {listed(witnesses, 'or')}, whom {owner} chose for this." if witnesses else ""
    return (
        f"I am Hermes, an AI assistant that {owner} used. {owner} wrote that letter and left it with me for "
        f"you.{why} I will never ask you for money, a password or anything else.{turn}"
    )


def _subject(subject: str) -> str:
    return f"\n\n{subject}" if subject else ""


def letter(
    to: str,
    owner: str,
    witness: str,
    subject: str,
    *,
    turn_to: str = "",
    day: date | None = None,
    files: int = 0,
) -> str:
    why = (
        f"Before they were gone, {owner} wrote you a letter, and asked me to keep it until {_spelled(day)}."
        if day
        else f"I am so sorry to bring you this. {owner} wrote you a letter, and asked me to bring it "
        f"if they died or could never speak again. {witness} has told me that this day has come."
    )
    extras = ", with a photo or recording" if files == 1 else f", with {files} photos or recordings"
    return (
        f"{_greeting(to, owner)} {why} You can turn to {turn_to or witness}, and the letter will keep until "
        f"you are ready. What follows is {owner}'s own words{extras if files else ''}.{_subject(subject)}"
    )


def files_to_pass_on(witness: str, owner: str, to: str) -> str:
    return (
        f"{witness}, {owner}'s letter has reached {to}, but I could not send the photos or recordings that "
        f"belong with it. Please see that they reach {to}: they are meant for them alone."
    )


def mail_subject(kind: str, owner: str, to: str = "") -> str:
    """It shows on a locked phone, so it tells no news. ``to`` names a letter's recipient."""
    match kind:
        case "letter":
            return f"A letter from {owner}, for {to}"
        case "book":
            return f"The Book that {owner} wrote"
        case "check_in":
            return f"{owner}, are you well?"
        case "request" | "unreachable" | "held":
            return f"A question about {owner}"
    return f"A message from {owner}'s assistant"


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
        f"{_greeting(name, owner)} {reason} Any code I sent you no longer works. Thank you for being there."
    )


def account_used(owner: str, source: str) -> str:
    return (
        f"A message came from {owner}'s account ({source}), so I have stopped and will count the silence "
        f"again. I cannot tell who sent it, so please do not take it as news of {owner}. If they have died, "
        "I am so sorry, and nothing is lost: once their accounts have been quiet for as long again, I will "
        "write to you."
    )


def vouched_for(witness: str, owner: str) -> str:
    return f"{witness} tells me that {owner} is well, so I have stopped and will count the silence again."


def put_to_rest(owner: str) -> str:
    return f"A command from {owner}'s account has switched my watch off, so I will send nothing more."


def started_again(owner: str) -> str:
    return f"A command from {owner}'s account has started my watch again. I cannot tell who gave it."


def released(name: str, owner: str) -> str:
    reason = f"A command from {owner}'s account has released you as a witness, so you need not answer me."
    return all_clear(name, owner, reason)


def glad(owner: str) -> str:
    return f"I am so glad. Thank you. I have stopped, and your code is void. Do ask {owner} to write to me."


def vouched(witness: str) -> str:
    return f"{witness} tells me that you are well, so I have started counting afresh. Do say hello."


def held(witness: str) -> str:
    return (
        f"A message came from {witness}, so I have paused the passage until a witness's code lets it go on. "
        "If you are alive, send /psychopomp watch and I will call it off."
    )


def welcome_back(gone: Sequence[str], owner: str = "the person whose account this is") -> str:
    carried = f"These letters have been carried: {listed(gone)}." if gone else "No letter has been carried."
    return (
        f"A message came from one of your accounts, so I have stopped, and the witnesses will know. {carried}"
        f"\n\nIf you are not {owner}, and they have died, I am so sorry. Nothing is lost. Please leave this "
        "chat quiet, and in time I will ask their witnesses again."
    )


def nudge(*, is_year: bool) -> str:
    if is_year:
        return (
            "Your Book has a year of pages in it. Shall we look back over them? Say “let's write my year in "
            "review”. It is also a good day for /psychopomp test witnesses"
        )
    return "There is room in your Book for this week. When you have a moment, say “let's write my page”."
