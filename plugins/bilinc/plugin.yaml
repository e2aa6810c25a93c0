name: bilinc
version: "2.0.0"
description: >-
  Long-term memory with a history of every change. It stays on this machine, unless you connect it to Bilinc.
  Then Hermes's built-in memory, what the agent saves and what it searches for are sent there.
author: The Hermes plugin suite contributors
license: MIT
kind: standalone  # So that Hermes also loads it at the start, for its commands and its guard.
requires_hermes: ">=0.21.5"
python_runtime: external
provides_hooks:
  - pre_gateway_dispatch
  - pre_tool_call
  - transform_llm_output
provides_middleware:
  - llm_execution
  - tool_execution
config_schema:
  auto_recall:
    type: bool
    default: true
    description: Recall memories for each message.
  server_recall:
    type: bool
    description: With Bilinc, true sends each message as a query, for a credit. Unset, only the agent's searches are sent, and with false none.
  recall_limit:
    type: int
    default: 6
    description: The most memories added to a turn, from 1 to 20.
  mirror_builtin:
    type: bool
    default: true
    description: Keep a copy of Hermes's built-in memory, with its history.
  capture_turns:
    type: bool
    default: false
    description: Store what was said in each finished turn.
  capture_ttl_days:
    type: int
    default: 30
    description: Days for which a captured turn can be recalled.
  durable_writes:
    type: bool
    default: true
    description: With Bilinc, keep unsent writes and the local copy on disk. False keeps them in memory, and loses them at exit.
  scope:
    type: str
    default: personal
    description: personal gives each person and each group a space of their own; shared gives all of them the owner's.
  owners:
    type: list
    default: []
    description: The owner's chat accounts, as platform:user-id. Empty means plugins.owners, or else the only person Hermes admits.
