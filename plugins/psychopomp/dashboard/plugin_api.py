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
from fastapi.encoders import jsonable_encoder
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.routing import APIRoute

if TYPE_CHECKING:
    from hermes_psychopomp._shared.settings.config import config_value
    from hermes_psychopomp.actions import forms
    from hermes_psychopomp.actions.service import Service
    from hermes_psychopomp.host import active_service as service_for
    from hermes_psychopomp.model.refusal import Refusal
else:
    # Hermes imports this file by its path and outside any package, so the package is loaded likewise.
    _name = f"{__name__}_package"
    _spec = importlib.util.spec_from_file_location(
        _name, Path(__file__).parents[1] / "hermes_psychopomp" / "__init__.py"
    )
    sys.modules[_name] = importlib.util.module_from_spec(_spec)
    _spec.loader.exec_module(sys.modules[_name])
    config_value = importlib.import_module(f"{_name}._shared.settings.config").config_value
    service_for = importlib.import_module(f"{_name}.host").active_service
    forms = importlib.import_module(f"{_name}.actions.forms")
    Refusal = importlib.import_module(f"{_name}.model.refusal").Refusal
    Service = importlib.import_module(f"{_name}.actions.service").Service

# Desktop installs its half separately from a remote backend's, so the page checks these. The revision
# grows when something is added, and the version when something that was there changes.
API_VERSION = 1
API_REVISION = 2
MOST_FOUND = 100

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
                response = JSONResponse(jsonable_encoder(forms.refused(refusal)))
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


def _status(service: Service, *, thorough: bool) -> Answer:
    return _ok(
        api_version=API_VERSION,
        api_revision=API_REVISION,
        today=service.today,
        book_stamp=service.book_stamp(),
        limits=forms.Limits(),
        languages=forms.language_names(),
        **asdict(service.status(thorough=thorough)),
    )


@router.get("/status")
def status(service: Active) -> Answer:
    return _status(service, thorough=True)


@router.get("/status/quick")
def quick_status(service: Active) -> Answer:
    """What the page opens with: it does not wait for ten years of pages to be searched for damage."""
    return _status(service, thorough=False)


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
def invite(service: Active, name: Text, owner_name: Text = "", language: Text = "") -> Answer:
    return _ok(**asdict(service.invite(name, owner_name, language)))


@router.post("/language")
def set_language(service: Active, id: Text, language: Text) -> Answer:
    service.set_language(id, language)
    return _ok()


@router.post("/settings")
def change_settings(service: Active, form: forms.Settings) -> Answer:
    for name, value in form.model_dump(exclude_none=True).items():
        service.set(name, str(value))
    return _ok()


@router.delete("/witnesses/{witness_id}")
def remove_witness(service: Active, witness_id: str) -> Answer:
    return _ok(sentence=service.remove_witness(witness_id))


@router.post("/letters/check")
def check_envelope(service: Active, form: forms.Envelope) -> Answer:
    envelope = service.envelope_for(
        form.to,
        channel=form.channel,
        subject=form.subject,
        fallback=form.fallback,
        day=form.day,
        language=form.language,
        own_card=form.own_card,
    )
    return _ok(route=f"{envelope.route} {envelope.whose}".strip())


@router.post("/letters")
def seal(service: Active, form: forms.Letter) -> Answer:
    sealed = service.seal(
        form.to,
        form.words,
        channel=form.channel,
        subject=form.subject,
        fallback=form.fallback,
        day=form.day,
        language=form.language,
        own_card=form.own_card,
        files=forms.accepted(form.files),
        request=form.request,
    )
    return _ok(**asdict(sealed))


@router.post("/letters/{letter_id}/agree")
def agree_to_address(service: Active, letter_id: str) -> Answer:
    service.agree_to_address(letter_id)
    return _ok()


@router.post("/letters/{letter_id}/test")
def test_address(service: Active, letter_id: str) -> Answer:
    service.test_address(letter_id)
    return _ok()


@router.post("/letters/{letter_id}/invite")
def invite_recipient(service: Active, letter_id: str) -> Answer:
    return _ok(message=service.invite_recipient(letter_id)[1])


@router.delete("/letters/{letter_id}")
def withdraw(service: Active, letter_id: str) -> Answer:
    if not service.was_removed(letter_id):
        service.withdraw(letter_id)
    return _ok()


@router.get("/year")
@router.get("/year/{number}")
def year_in_weeks(service: Active, number: int | None = None) -> Answer:
    opened = service.open_year(number)
    return _ok(
        **asdict(opened.year),
        pages=[forms.shown(page) for page in opened.pages],
        drafts=[forms.shown(page) for page in opened.drafts],
        before=opened.before and forms.listed(opened.before),
        after=opened.after and forms.listed(opened.after),
    )


@router.post("/search")
def search(service: Active, query: Text) -> Answer:
    matches = service.search(query)
    found = [{**forms.listed(match.page), "excerpt": match.excerpt} for match in matches[:MOST_FOUND]]
    return _ok(total=len(matches), pages=found)


@router.post("/pages")
def write_page(service: Active, form: forms.NewPage) -> Answer:
    page = service.write_page(
        form.title,
        form.text,
        form.kind,
        day=forms.day_of(form.date),
        kept_back=form.kept_back,
        files=forms.accepted(form.files),
        request=form.request,
    )
    return _ok(page=forms.shown(page))


@router.get("/pages/{page_id}")
def read_page(service: Active, page_id: str) -> Answer:
    return _ok(page=forms.shown(service.page(page_id)))


@router.get("/pages/{page_id}/files/{file_id}")
def read_file(service: Active, page_id: str, file_id: str) -> Answer:
    return _ok(src=service.page_file(page_id, file_id))


@router.post("/pages/{page_id}/add")
def add_draft(service: Active, page_id: str) -> Answer:
    return _ok(page=forms.shown(service.add_draft(page_id)))


@router.patch("/pages/{page_id}")
def edit_page(service: Active, page_id: str, form: forms.Edit | None = None) -> Answer:
    form = form or forms.Edit()
    page = service.edit_page(
        page_id,
        title=form.title,
        text=form.text,
        kept_back=form.kept_back,
        day=forms.day_of(form.date),
        files=forms.accepted(form.files),
        keep_files=form.keep_files,
        version=form.version,
        request=form.request,
    )
    return _ok(page=forms.shown(page))


@router.delete("/pages/{page_id}")
def delete_page(service: Active, page_id: str) -> Answer:
    if not service.was_removed(page_id):
        service.delete_page(page_id)
    return _ok()


@router.get("/book")
def book(service: Active) -> Answer:
    return _ok(**asdict(service.book()))


@router.post("/kit")
def begin_download(service: Active) -> Answer:
    download, name, left_out = service.begin_download()
    return _ok(id=download, name=name, left_out=left_out)


@router.post("/kit/piece")
def kit_piece(service: Active, id: Text, offset: Annotated[int, Body()] = 0) -> Answer:
    text, rest = service.kit_piece(id, offset)
    return _ok(text=text, next=rest)


@router.get("/kit/holding/{page_id}")
def still_held(service: Active, page_id: str) -> Answer:
    """It takes a letter's id too."""
    return _ok(sentence=service.still_held(page_id))


@router.post("/kit/cards")
def order_cards(service: Active, form: forms.Cards) -> Answer:
    ticket, command = service.order_cards(form.shares, form.needed, form.card_for)
    return _ok(ticket=ticket, command=command)


@router.post("/kit/cards/collect")
def collect_cards(service: Active, ticket: Text) -> Answer:
    return _ok(cards=service.collect_cards(ticket))


@router.post("/kit/cards/use")
def use_cards(service: Active, ticket: Text) -> Answer:
    service.use_cards(ticket)
    return _ok()


@router.get("/decoder")
def has_decoder(service: Active) -> Answer:
    return _ok(is_installed=service.has_decoder)


@router.post("/decoder")
def install_decoder(service: Active) -> Answer:
    service.install_decoder()
    return _ok()


@router.post("/rehearsal")
def rehearse(service: Active) -> Answer:
    return _ok(**asdict(service.rehearse()))


@router.post("/rehearsal/confirm")
def confirm_rehearsal(service: Active, code: Text) -> Answer:
    return _ok(**asdict(service.confirm_rehearsal(code)))


@router.post("/rehearsal/answer")
def answer_rehearsal(service: Active, run: Text, said: Annotated[list[str], Body()]) -> Answer:
    return _ok(**asdict(service.answer_rehearsal(run, said)))
