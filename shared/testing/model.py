"""A scripted model behind the OpenAI API: chat, vision and speech to text."""

import json
import re
import time
import uuid
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from .servers import Request, Response, StandIn, Upload, wait_for


@dataclass(frozen=True)
class Call:
    """A step that calls a tool, through ``tool_call`` when Hermes has deferred it."""

    tool: str
    arguments: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Prompt:
    """One chat request."""

    body: dict[str, Any]

    @property
    def text(self) -> str:
        """Every message, the system prompt and earlier turns included."""
        return "\n".join(map(_text_of, self.body["messages"]))

    @property
    def turn(self) -> list[dict[str, Any]]:
        messages: list[dict[str, Any]] = self.body["messages"]
        return messages[max((i for i, m in enumerate(messages) if m["role"] == "user"), default=0) :]

    @property
    def user_text(self) -> str:
        """The latest user message, with whatever plugins injected into it."""
        return _text_of(self.turn[0])

    @property
    def tool_results(self) -> list[str]:
        return [_text_of(message) for message in self.turn if message["role"] == "tool"]

    @property
    def tools(self) -> list[str]:
        return [tool["function"]["name"] for tool in self.body.get("tools") or []]

    @property
    def has_image(self) -> bool:
        content = self.turn[0].get("content")
        return isinstance(content, list) and any(part["type"] == "image_url" for part in content)


Answer: TypeAlias = str | Call | list[Call]
Step: TypeAlias = Answer | Callable[[Prompt], Answer]


def echo_tool_result(prompt: Prompt) -> str:
    """A step that replies with what the last tool returned."""
    return prompt.tool_results[-1]


def _text_of(message: dict[str, Any]) -> str:
    content = message.get("content") or ""
    return content if isinstance(content, str) else "\n".join(part.get("text", "") for part in content)


class ScriptedModel(StandIn):
    def __init__(self) -> None:
        super().__init__()
        self.default_reply = "Noted."
        self.seconds_per_word = 0.0
        self.describe: Callable[[Prompt], str | None] = lambda _: "A red bicycle against a wall."
        self.transcribe: Callable[[Upload], str | None] = lambda _: "Remember to water the tomatoes."
        """``describe`` and ``transcribe`` may block, or return None to fail the request."""
        self.prompts: list[Prompt] = []
        self.images: list[Prompt] = []
        self.recordings: list[Upload] = []
        self._scripts: list[tuple[str, tuple[Step, ...]]] = []

    def when(self, trigger: str, *steps: Step) -> None:
        """Answer a user message that holds ``trigger`` with one step per request. The newest script wins."""
        self._scripts.insert(0, (trigger, steps))

    def prompt_for(self, trigger: str) -> Prompt:
        """The latest request whose user message holds ``trigger``, once there is one."""
        return wait_for(
            lambda: next((p for p in reversed(self.prompts) if trigger in p.user_text), None),
            f"the model to be sent {trigger!r}",
        )

    def respond(self, request: Request) -> Response:
        refused = Response.json({"error": {"message": "refused by the script"}}, 400)
        if request.path.endswith("/audio/transcriptions"):
            form = request.form()
            self.recordings.append(form["file"])
            if (words := self.transcribe(form["file"])) is None:
                return refused
            return (
                Response(words.encode())
                if form.get("response_format") == "text"
                else Response.json({"text": words})
            )
        if request.path.endswith("/chat/completions"):
            prompt = Prompt(request.json())
            is_vision = prompt.has_image and not prompt.tools
            (self.images if is_vision else self.prompts).append(prompt)
            step = self.describe(prompt) if is_vision else self._next_step(prompt)
            return refused if step is None else self._completion(prompt, step)
        if request.path == "/v1/models":
            return Response.json({"object": "list", "data": [{"id": "scripted", "object": "model"}]})
        return Response(status=404)

    def _next_step(self, prompt: Prompt) -> Answer:
        steps = next((steps for trigger, steps in self._scripts if trigger in prompt.user_text), ())
        taken = sum(message["role"] == "assistant" for message in prompt.turn)
        step = steps[taken] if taken < len(steps) else self.default_reply
        return step(prompt) if callable(step) else step

    def _completion(self, prompt: Prompt, step: Answer) -> Response:
        message: dict[str, Any] = {"role": "assistant", "content": step}
        if not isinstance(step, str):
            calls = enumerate([step] if isinstance(step, Call) else step)
            message |= {"content": None, "tool_calls": [_tool_call(prompt, *each) for each in calls]}
        finish = "stop" if isinstance(step, str) else "tool_calls"
        if prompt.body.get("stream"):
            return Response(self._stream(message, finish), headers={"Content-Type": "text/event-stream"})
        return Response.json(_envelope("chat.completion", message=message, finish_reason=finish))

    def _stream(self, message: dict[str, Any], finish: str) -> Iterator[bytes]:
        words = re.findall(r"\s*\S+\s*", message["content"] or "") if self.seconds_per_word else []
        for delta in [{"role": "assistant", "content": word} for word in words] or [message]:
            time.sleep(self.seconds_per_word)
            yield _event(delta=delta, finish_reason=None)
        yield _event(delta={}, finish_reason=finish)
        yield b"data: [DONE]\n\n"


def _tool_call(prompt: Prompt, index: int, call: Call) -> dict[str, object]:
    if call.tool not in prompt.tools and "tool_call" in prompt.tools:
        call = Call("tool_call", {"name": call.tool, "arguments": call.arguments})
    function = {"name": call.tool, "arguments": json.dumps(call.arguments)}
    return {"index": index, "id": f"call_{uuid.uuid4().hex[:12]}", "type": "function", "function": function}


def _envelope(kind: str, **choice: object) -> dict[str, object]:
    usage = {"prompt_tokens": 10, "completion_tokens": 10, "total_tokens": 20}
    choices = [{"index": 0, **choice}]
    return {
        "id": "scripted",
        "object": kind,
        "created": 0,
        "model": "scripted",
        "choices": choices,
        "usage": usage,
    }


def _event(**choice: object) -> bytes:
    return f"data: {json.dumps(_envelope('chat.completion.chunk', **choice))}\n\n".encode()
