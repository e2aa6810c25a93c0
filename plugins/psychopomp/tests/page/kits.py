"""Making a kit on the page, with a gateway to hear the owner agree."""

from kit_reader import code_on, readable
from playwright.sync_api import expect
from world import LETTER, PAGE

from .windows import check_looks, clipboard, press, see, turn_to


def _saved(page, button, folder):
    with page.expect_download() as saving:
        press(page, button)
    saving.value.save_as(path := folder / saving.value.suggested_filename)
    return path


def make_a_kit(page, telegram, folder):
    """The letter to Mia is for nobody else."""
    turn_to(page, "Watch")
    kit = page.get_by_role("region", name="The kit")
    kit.get_by_label("Cards to make").fill("2")
    press(kit, "Make the cards")
    press(kit, "Copy the command")
    command = clipboard(page, "/psychopomp kit agree")
    page.reload()  # A phone does that when its owner comes back from the chat.
    telegram.ask(command, expect="Agreed")
    expect(kit.locator("iframe")).to_have_count(3)
    check_looks(page)
    page.frames[-1].select_option("#language", "es")
    see(page.frames[-1], "Para Mia")
    page.frames[-1].evaluate("void (window.print = () => (document.title = 'printed'))")
    press(kit, "Print Mia’s own card")
    see(kit, "Still to print or save: Card 1, Card 2.")
    assert page.frames[-1].title() == "printed"
    *codes, own = (
        code_on(_saved(page, f"Save {card}", folder)) for card in ("Card 1", "Card 2", "Mia’s own card")
    )
    assert own not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")
    press(kit, "I have them all")
    path = _saved(page, "Save the kit", folder)
    assert PAGE.encode() in readable(path, codes) and LETTER.encode() not in readable(path, codes)
    assert LETTER.encode() in readable(path, codes, own)
    assert not any("MS1" in sent.text for sent in telegram.sent)
