"""What cannot be had on each platform, and why. The contract suite and the recorder's manual follow this."""

PLATFORMS = {
    "telegram": "Telegram",
    "matrix": "Matrix",
    "discord": "Discord",
    "slack": "Slack",
    "mattermost": "Mattermost",
    "signal": "Signal",
    "whatsapp": "WhatsApp",
    "email": "Email",
}
ABILITIES = {
    "private": "Private messages and replies",
    "group": "Group lines that address the bot",
    "unaddressed": "Group lines that do not",
    "edit": "Edits",
    "deletion": "Deletions",
    "file": "Photos and voice notes",
    "stranger": "Messages from people whom Hermes does not admit",
    "downtime": "Messages sent while the gateway was down",
}
CANNOT = {
    "telegram": {"deletion": "Telegram tells a bot of no deletion."},
    "signal": {"downtime": "signal-cli passes on each message as it receives it, and offers no history."},
    "whatsapp": {
        "edit": "Hermes's WhatsApp bridge passes on no edit.",
        "deletion": "Hermes's WhatsApp bridge passes on no deletion.",
        "downtime": "Hermes's WhatsApp bridge stops with the gateway, and offers no history.",
    },
    "email": {
        "group": "Hermes treats every mail as a private message from its sender.",
        "unaddressed": "Hermes treats every mail as a private message from its sender.",
        "edit": "A mail cannot be changed once it is sent.",
        "deletion": "A mail cannot be changed once it is sent.",
        "stranger": "Hermes does not download the mail of a sender whom it neither admits nor answers.",
    },
}
UNTESTED = {
    "slack": {"file": "Hermes downloads from Slack's own hosts only, so no test has fetched a file there."},
}


def obstacle(platform: str, ability: str) -> str:
    """Why the contract suite leaves something out. It is empty where nothing is in the way."""
    return CANNOT.get(platform, {}).get(ability) or UNTESTED.get(platform, {}).get(ability, "")
