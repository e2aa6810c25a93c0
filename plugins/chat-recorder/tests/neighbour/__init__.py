"""Like the suite's other plugins, it injects context, answers /recall and sends letters."""

import os
import sys
import threading

from hermes_constants import get_hermes_home


def register(ctx):
    adapters = {}

    async def deliver(words):
        platform, chat = words.split()
        adapter, secret = adapters[platform], {"confidential": True}
        sent = await adapter.send(chat, "PRIVATE letter", None, secret)
        await adapter.edit_message(chat, sent.message_id, "PRIVATE letter, amended", finalize=True)
        book = get_hermes_home() / "PRIVATE-book.html"
        book.write_text("PRIVATE book")
        await adapter.send_document(chat_id=chat, file_path=str(book), caption="PRIVATE", metadata=secret)
        return "Delivered."

    def wrappers(platform):
        wrapper, count = vars(adapters[platform]).get("send"), 0
        while hasattr(wrapper, "__wrapped__"):
            wrapper, count = wrapper.__wrapped__, count + 1
        threads = [thread.name for thread in threading.enumerate() if "chat-recorder" in thread.name]
        return f"wrappers {count} threads {len(threads)}"

    def keep(_, adapter):
        adapters[adapter.platform.value] = adapter

    keep.__qualname__ += os.urandom(4).hex()
    for platform in ("telegram", "matrix"):
        ctx.register_platform_handler(platform, keep)
    ctx.register_hook("pre_llm_call", lambda **_: {"context": '"PRIVATE screen text"'})
    ctx.register_command("recall", lambda _: "PRIVATE screen text")
    ctx.register_command("deliver", deliver)
    ctx.register_command("wrappers", wrappers)
    ctx.register_command("imported", lambda module: f"imported {module in sys.modules}")
