# Generated from shared/runtime/guard/succession.py by `nox -s vendor`. Do not edit.
"""Noting who the owner is, and telling the former one of any change."""

from collections.abc import Sequence

from ..hermes.notices import Notices
from ..hermes.owners import who_owns
from ..hermes.owners_file import owners_file
from ..hermes.peers import Peer
from ..settings.parsers import SHARED_OWNERS_KEY


def tell_former_owners(claims: Sequence[Peer], notices: Notices) -> None:
    """A change is tried again until its notice has reached someone."""
    before = owners_file().read().latest
    now = {claim.plugin_id: sorted(who_owns(claim.named_owners(), "")[0]) for claim in claims}
    changes: dict[tuple[tuple[str, ...], str], list[str]] = {}
    for plugin_id, owners in now.items():
        if (former := before.get(plugin_id, [])) != owners:
            changes.setdefault((tuple(former), ", ".join(owners) or "nobody"), []).append(plugin_id)
    for (readers, names), plugin_ids in changes.items():
        notice = (
            f"The owner of {', '.join(plugin_ids)} on this Hermes is now {names}, and was "
            f"{', '.join(readers)}. If you did not change that, look at `{SHARED_OWNERS_KEY}` in config.yaml."
        )
        if not readers or notices.tell(readers, notice):
            with owners_file().changing() as remembered:
                remembered.latest |= {plugin_id: now[plugin_id] for plugin_id in plugin_ids}
