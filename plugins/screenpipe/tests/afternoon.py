"""An afternoon whose every minute is known, on a laptop and a desktop."""

from datetime import timedelta

from shared.testing.screenpipe import Frame

DECISIONS = [f"We decided to {deed}." for deed in ("ship", "hire Tom", "drop Oslo", "move", "raise prices")]
HIDDEN = ("1Password", "Vault", "Divorce", "Overdraft", "Dear Maya")
EXCLUSIONS = {"exclude_windows": ("divorce",), "exclude_urls": ("bank.example",)}


def use(server, noon, first, minutes, app, window="", text="some text", url=None, focused=True):
    moments = (noon + timedelta(minutes=first, seconds=s) for s in range(0, int(minutes * 60), 10))
    server.show(Frame(moment, text, app, window, url, focused) for moment in moments)


def talk(server, noon, first, minutes, other):
    """Every line of a call. The microphone also picks up the other end."""
    lines = []
    for number in range(minutes * 5):
        at, speaker = noon + timedelta(minutes=first, seconds=12 * number), (other, "Ada")[number % 2]
        text = f"Point {first}.{number} is one more thing that we went through at some length."
        text = DECISIONS[number // 45 % 5] if number % 45 == 20 else text
        server.hear(at, text, speaker, "Input" if speaker == "Ada" else "Output")
        if speaker != "Ada":
            server.hear(at + timedelta(seconds=0.3), text.lower().rstrip("."), "Ada")
        lines.append(f"{speaker}: {text}")
    return lines


def play(laptop, desktop, noon):
    """Four hours, with meetings of 45 and 60 minutes. It gives the first meeting's lines."""
    use(laptop, noon, 0, 50, "Code", "parser.py", "def parse(tokens): return tree")
    use(laptop, noon, 50, 5, "Preview", "Invoice 88", "Invoice total: 120")
    use(laptop, noon, 55, 40, "Code", "parser.py", "def parse(tokens): return tree")
    use(laptop, noon, 95, 2, "1Password", "Vault")
    use(laptop, noon, 97, 2, "Pages", "Divorce papers")
    use(laptop, noon, 99, 2, "Firefox", "Overdraft", "File Edit\nbank.example/accounts\n" + "rows " * 300)
    use(laptop, noon, 101, 2, "Notes", "Dear Maya", "Sealed letter,\nfor no other eyes")
    use(laptop, noon, 120, 30, "zoom.us", "Zoom Meeting")
    use(laptop, noon, 150, 15, "Notion", "Minutes")
    laptop.meet(noon + timedelta(minutes=120), noon + timedelta(minutes=165), "Zoom", "Planning")
    use(desktop, noon, 180, 60, "Chrome", "Meet - Budget", url="https://meet.google.com/abc-defg-hij")
    talk(desktop, noon, 180, 60, "Oskar")
    return talk(laptop, noon, 120, 45, "Marta")
