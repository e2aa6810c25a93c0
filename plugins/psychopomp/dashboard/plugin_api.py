"""The page's routes: a thin layer over the service that the commands use.

Any local process can call them, so none returns a letter's words or a live confirmation code, and none
brings the passage nearer.
"""

import importlib
import importlib.util
import sys
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from fastapi import APIRouter, Body, Depends, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.routing import APIRoute

if TYPE_CHECKING:
    from hermes_psychopomp._shared.host import config_value
    from hermes_psychopomp.book.pages import Page
    from hermes_psychopomp.host import active_service as service_for
    from hermes_psychopomp.owner.refusal import Refusal
    from hermes_psychopomp.owner.service import Service
else:
    # Hermes imports this file by its path and outside any package, so the package is loaded likewise.
    _name = f"{__name__}_package"
    _spec = importlib.util.spec_from_file_location(
        _name, Path(__file__).parents[1] / "hermes_psychopomp" / "__init__.py"
    )
    sys.modules[_name] = importlib.util.module_from_spec(_spec)
    _spec.loader.exec_module(sys.modules[_name])
    config_value = importlib.import_module(f"{_name}._shared.host").config_value
    Page = importlib.import_module(f"{_name}.book.pages").Page
    Refusal = importlib.import_module(f"{_name}.owner.refusal").Refusal
    Service = importlib.import_module(f"{_name}.owner.service").Service
    service_for = importlib.import_module(f"{_name}.host").active_service

# Desktop installs its half separately from a remote backend's, so the page checks this.
API_VERSION = 1

Answer = dict[str, Any]
Text = Annotated[str, Body(embed=True)]
Flag = Annotated[bool, Body(embed=True)]


@contextmanager
def _in_profile(name: str) -> Iterator[None]:
    """Hermes 0.21 ignores ``?profile=`` on a plugin's routes, and would serve another profile's Book."""
    if name in ("", "current"):
        yield
        return
    from hermes_cli import profiles
    from hermes_constants import reset_hermes_home_override, set_hermes_home_override

    if name not in profiles.list_profile_names():
        raise Refusal("There is no such profile.")
    token = set_hermes_home_override(str(profiles.get_profile_dir(name)))
    try:
        yield
    finally:
        reset_hermes_home_override(token)


class _Route(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def answer(request: Request) -> Response:
            try:
                with _in_profile(request.query_params.get("profile", "").strip().lower()):
                    response = await handle(request)
            except Refusal as refusal:
                # Desktop rewords HTTP errors, so a refusal travels as an ordinary answer.
                response = JSONResponse({"ok": False, "message": str(refusal)})
            except RequestValidationError as error:
                # FastAPI's own answer would quote the request, which may be a letter.
                faults = "; ".join(f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors())
                response = JSONResponse({"ok": False, "message": faults}, 422)
            response.headers["Cache-Control"] = "no-store"
            return response

        return answer


def active_service() -> Service:
    if "psychopomp" not in (config_value("plugins", "enabled") or ()):
        raise Refusal("Psychopomp is off in this profile. Turn it on: `hermes plugins enable psychopomp`.")
    return service_for("the page")


Active = Annotated[Service, Depends(active_service)]
router = APIRouter(route_class=_Route)


def _ok(**fields: Any) -> Answer:
    return {"ok": True, **fields}


def _shown(page: Page) -> Answer:
    return {**asdict(page), "heading": page.heading, "occasion": page.occasion, "paragraphs": page.paragraphs}


@router.get("/status")
def status(service: Active) -> Answer:
    return _ok(api_version=API_VERSION, **asdict(service.status()))


@router.post("/watch")
def keep_watch(service: Active) -> Answer:
    service.watch()
    return _ok()


@router.post("/rest")
def rest(service: Active) -> Answer:
    service.rest()
    return _ok()


@router.post("/alive")
def give_sign_of_life(service: Active) -> Answer:
    with service.acting():
        return _ok()


@router.post("/test")
def send_test(service: Active, witnesses: Flag = False) -> Answer:
    return _ok(addresses=service.send_test(witnesses=witnesses))


@router.post("/chats/forget")
def forget_chat(service: Active, address: Text) -> Answer:
    service.forget_chat(address)
    return _ok()


@router.post("/witnesses")
def invite(service: Active, name: Text) -> Answer:
    return _ok(**asdict(service.invite(name)))


@router.delete("/witnesses/{witness_id}")
def remove_witness(service: Active, witness_id: str) -> Answer:
    service.remove_witness(witness_id)
    return _ok()


@router.post("/letters/check")
def check_envelope(
    service: Active, to: Text, channel: Text = "", subject: Text = "", fallback: Flag = True
) -> Answer:
    return _ok(route=service.envelope_for(to, channel=channel, subject=subject, fallback=fallback).route)


@router.post("/letters")
def seal(
    service: Active, to: Text, words: Text, channel: Text = "", subject: Text = "", fallback: Flag = True
) -> Answer:
    return _ok(**asdict(service.seal(to, words, channel=channel, subject=subject, fallback=fallback)))


@router.delete("/letters/{letter_id}")
def withdraw(service: Active, letter_id: str) -> Answer:
    service.withdraw(letter_id)
    return _ok()


@router.get("/year")
@router.get("/year/{number}")
def year_in_weeks(service: Active, number: int | None = None) -> Answer:
    year = service.year(number)
    ids = {*year.reviews, *(page_id for week in year.weeks for page_id in week.pages)}
    return _ok(
        **asdict(year),
        pages=[_shown(page) for page in service.pages() if page.id in ids],
        drafts=[_shown(page) for page in service.pages(drafts=True)],
    )


@router.post("/pages")
def write_page(service: Active, text: Text, title: Text = "") -> Answer:
    return _ok(page=_shown(service.write_page(title, text)))


@router.get("/pages/{page_id}")
def read_page(service: Active, page_id: str) -> Answer:
    return _ok(page=_shown(service.page(page_id)))


@router.post("/pages/{page_id}/add")
def add_draft(service: Active, page_id: str) -> Answer:
    return _ok(page=_shown(service.add_draft(page_id)))


@router.patch("/pages/{page_id}")
def edit_page(
    service: Active,
    page_id: str,
    title: Annotated[str | None, Body()] = None,
    text: Annotated[str | None, Body()] = None,
    kept_back: Annotated[bool | None, Body()] = None,
) -> Answer:
    return _ok(page=_shown(service.edit_page(page_id, title=title, text=text, kept_back=kept_back)))


@router.delete("/pages/{page_id}")
def delete_page(service: Active, page_id: str) -> Answer:
    service.delete_page(page_id)
    return _ok()


@router.get("/book")
def book(service: Active) -> Answer:
    return _ok(**asdict(service.book()))


@router.post("/rehearsal")
def rehearse(service: Active) -> Answer:
    return _ok(**asdict(service.rehearse()))


@router.post("/rehearsal/confirm")
def confirm_rehearsal(service: Active, code: Text) -> Answer:
    return _ok(**asdict(service.confirm_rehearsal(code)))
