"""``hermes memory setup bilinc``: ask for the key, check it, and only then save anything."""

import sys
from collections.abc import Callable
from typing import TypeVar

from ._shared.host import secret
from ._shared.settings import SettingsError, flag, whole_number
from .api import Api
from .errors import Barred, BilincError
from .records import Json
from .settings import (
    HOSTED_URL,
    KEY_VARIABLE,
    PLUGIN_ID,
    URL_VARIABLE,
    Account,
    api_key,
    base_url,
    current_settings,
)

T = TypeVar("T")


def set_up(config: Json) -> None:
    from hermes_cli.config import save_config, save_env_value

    try:
        settings = current_settings()
        key = _ask_for_key(base_url(secret(URL_VARIABLE)))
        answers = {
            "recall_limit": _ask(
                "Memories to recall per message", settings.recall_limit, whole_number(1, 20)
            ),
            "mirror_builtin": _ask("Copy Hermes's built-in memory to Bilinc?", settings.mirror_builtin, flag),
        }
    except (SettingsError, BilincError) as error:
        raise SystemExit(f"  Nothing was saved: {str(error).rstrip('.')}.") from None
    except (KeyboardInterrupt, EOFError):
        raise SystemExit("\n  Cancelled. Nothing was saved.") from None
    save_env_value(KEY_VARIABLE, key)
    if changed := {name: value for name, value in answers.items() if value != getattr(settings, name)}:
        config["memory"][PLUGIN_ID] = (config["memory"].get(PLUGIN_ID) or {}) | changed
    config["memory"]["provider"] = PLUGIN_ID
    save_config(config)
    print("\n  Bilinc is now Hermes's memory provider. Start a new session, or restart the gateway.\n")


def _ask_for_key(url: str) -> str:
    from hermes_cli.secret_prompt import masked_secret_prompt

    saved = secret(KEY_VARIABLE)
    print(f"\n  Bilinc memory, at {url}" + (" (sign up there for a key)" if url == HOSTED_URL else ""))
    question = "  API key (Enter keeps the saved one): " if saved else "  API key: "
    typed = (masked_secret_prompt(question) if sys.stdin.isatty() else _read(question)).strip() or saved
    if not typed:
        raise SettingsError("no key was given")
    key = api_key(typed)
    try:
        print(f"  The key works. Plan: {Api(Account(url, key)).plan()}.")
    except Barred as error:
        raise Barred(str(error).partition(". ")[0]) from None
    except BilincError as error:
        if not _ask(f"The key cannot be checked: {error}. Save it anyway?", False, flag):
            raise
    return key


def _ask(question: str, default: T, parse: Callable[[object], T]) -> T:
    shown = ("Y/n" if default else "y/N") if isinstance(default, bool) else default
    while answer := _read(f"  {question} [{shown}] ").strip():
        try:
            return parse(answer)
        except ValueError as accepts:
            print(f"  Please answer with {'yes or no' if parse is flag else accepts}.")
    return default


def _read(question: str) -> str:
    """A line, or nothing once piped answers have run out."""
    print(question, end="" if sys.stdin.isatty() else "\n", flush=True)
    return sys.stdin.readline()
