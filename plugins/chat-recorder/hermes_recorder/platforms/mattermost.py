"""Reading Mattermost's posts."""

from dataclasses import replace

from .._shared.platforms.base import Activity
from ..messages import Message
from ..text import commonmark
from . import events
from .connection import Connection


class MattermostConnection(Connection):
    is_native = True
    file_edits = "adds"

    def read(self, activity: Activity) -> list[Message]:
        post, thread = activity.raw, activity.raw.get("root_id") or ""
        message = replace(self.envelope(activity), reply_to=thread, thread=thread, formatting=commonmark.read)
        message = replace(message, is_disappearing=post.get("type") == "burn_on_read")
        listed = (post.get("metadata") or {}).get("files") or [
            {"id": each} for each in post.get("file_ids") or ()
        ]
        files = [self.file(f["id"], f.get("name"), f.get("mime_type"), f.get("size")) for f in listed]
        return events.with_files(message, files)
