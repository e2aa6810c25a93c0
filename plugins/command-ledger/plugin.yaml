name: command-ledger
version: "2.0.0"
description: >-
  Shows which slash commands you use, where, and which you never run. It keeps one line per command in
  its data folder, without arguments or user ids, and makes no network call.
author: The Hermes plugin suite contributors
license: MIT
requires_hermes: ">=0.21.5"
python_runtime: external
provides_hooks:
  - pre_command
  - pre_gateway_dispatch
  - pre_llm_call
  - pre_tool_call
  - transform_llm_output
provides_middleware:
  - tool_execution
config_schema:
  owners:
    type: list
    default: []
    description: Who may read or clear the ledger from a chat, as platform:user-id. Empty means plugins.owners, or else the only person Hermes admits.
