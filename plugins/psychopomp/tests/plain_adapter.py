"""For the host's Python: the plugin's door on a real Hermes adapter that can only send text."""

import asyncio

from gateway.config import Platform, PlatformConfig
from gateway.platforms.base import BasePlatformAdapter, MessageEvent, SendResult


class PlainAdapter(BasePlatformAdapter):
    def __init__(self):
        super().__init__(PlatformConfig(enabled=True), Platform.SIGNAL)
        self.sent, self.passed, self._running = [], [], True
        self.set_authorization_check(lambda *_, **__: True)

    async def connect(self, **_):
        return True

    async def disconnect(self):
        self._running = False

    async def get_chat_info(self, chat_id):
        return {}

    async def send(self, chat_id, content, reply_to=None, metadata=None):
        self.sent.append({"chat": chat_id, "text": content, **(metadata or {})})
        return SendResult(success=True, message_id="1")

    async def handle_message(self, event):
        self.passed.append(event.text)

    def event(self, user, text, message_id="1", is_bot=False, **fields):
        source = self.build_source(user, user_id=user, is_bot=is_bot)
        return MessageEvent(text=text, source=source, message_id=message_id, **fields)

    async def sends(self, holding):
        async with asyncio.timeout(90):
            while not (found := [sent for sent in self.sent if holding in sent["text"]]):
                await asyncio.sleep(0.02)
        return found[-1]["text"]


class FailingUploads(PlainAdapter):
    async def send_document(self, chat_id, file_path, **options):
        """As Telegram's adapter does when an upload fails."""
        return await super().send_document(chat_id, file_path, **options)
