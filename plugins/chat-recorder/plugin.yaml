name: chat_recorder
version: "2.0.0"
description: >-
  Records every chat message the gateway sees, and every reply, as Markdown notes that open in Obsidian.
  Voice notes and images go to the speech and vision providers that Hermes already uses. It observes the
  gateway's live adapters, unless capture is set to hooks.
author: The Hermes plugin suite contributors
license: MIT
requires_hermes: ">=0.21.5"
python_runtime: external
provides_tools:
  - chat_recorder_search
  - chat_recorder_read
  - chat_recorder_chats
provides_hooks:
  - pre_gateway_dispatch
  - gateway_platform_event
  - pre_llm_call
  - post_llm_call
  - pre_tool_call
  - transform_llm_output
provides_middleware:
  - tool_execution
  - llm_execution
config_schema:
  enabled:
    type: bool
    default: true
    description: Turn off to pause recording.
  vault_root:
    type: str
    default: ""
    description: The vault's folder. Empty means a folder named vault in the plugin's data folder.
  timezone:
    type: str
    default: ""
    description: The zone of dates and times, such as Europe/Berlin. Empty means Hermes's. TRANSCRIPT_TZ wins over it.
  record_outbound:
    type: bool
    default: true
    description: Record the agent's replies and Hermes's notices.
  platforms:
    type: list
    default: []
    description: The platforms to record. Empty means all.
  exclude_chats:
    type: list
    default: []
    description: Chats never to record, each as platform:chat-id, a chat id or a title.
  record_unauthorized:
    type: bool
    default: true
    description: Record what people write whom Hermes does not admit.
  process_unauthorized_media:
    type: bool
    default: false
    description: Also copy, transcribe and describe those people's files.
  max_attachment_mb:
    type: number
    default: 25
    description: The largest file to copy into the vault, in megabytes. 0 copies none.
  max_rewrite_kb:
    type: number
    default: 1024
    description: A note under this many kilobytes is rewritten to put a file and its words into the message's own section. In a larger one they are appended. 0 always appends.
  bot_name:
    type: str
    default: ""
    description: The name on the bot's messages. Empty means its Matrix profile's, or else "bot".
  bot_type:
    type: str
    default: group
    choices: [group, 1on1]
    description: group gives each chat a folder. 1on1 puts the day notes straight into the vault's folder.
  name_overrides:
    type: dict
    default: {}
    description: 'Your own names for chats and people, by id: {"rooms": {"ID": "Name"}, "users": {"ID": "Name"}}.'
  capture:
    type: str
    default: adapters
    choices: [adapters, hooks]
    description: adapters observes the live adapters and sees everything. hooks leaves them alone and sees less. Restart the gateway after a change.
  owners:
    type: list
    default: []
    description: Who may use the vault from a private chat, each as platform:user-id. Empty means plugins.owners, or else the only person Hermes admits.
