name: screenpipe
version: "2.0.0"
description: >-
  Answers "what was that error?" from what your local Screenpipe saw and heard. Redacted excerpts go to
  your model, for the owner in a private chat only. Your captures go nowhere else.
author: The Hermes plugin suite contributors
license: MIT
requires_hermes: ">=0.21.5"
python_runtime: external
provides_hooks:
  - pre_llm_call
  - on_session_start
  - pre_tool_call
  - pre_gateway_dispatch
  - transform_llm_output
provides_middleware:
  - tool_execution
provides_tools:
  - screenpipe_search
  - screenpipe_around
  - screenpipe_timeline
  - screenpipe_transcript
  - screenpipe_status
config_schema:
  api_url:
    type: str
    default: http://localhost:3030
    description: Screenpipe's address. SCREENPIPE_API_URL overrides it.
  devices:
    type: dict
    default: {}
    description: Further computers, as name and address. A device's own key is SCREENPIPE_API_KEY_<NAME>.
  api_key:
    type: secret
    env: SCREENPIPE_API_KEY
    description: What `screenpipe auth token` prints. Leave it empty if your Screenpipe asks for no key.
  enabled:
    type: bool
    default: true
    description: Whether captures are added to turns. The tools and /recall work either way.
  injection_char_budget:
    type: int
    default: 600
    description: The most characters added to one turn.
  history_hours:
    type: float
    default: 24
    description: How far back to look. "Earlier" and "last time" look back at least 72 hours.
  cooldown_seconds:
    type: float
    default: 120
    description: The least time between two injections in one session.
  min_query_words:
    type: int
    default: 4
    description: Shorter messages never get an injection.
  owners:
    type: list
    default: []
    description: Who may see captures from a chat, as platform:user-id. Empty means `plugins.owners`, or else the only person Hermes admits.
  allow_cron:
    type: bool
    default: false
    description: Whether scheduled jobs may use the tools, wherever they deliver.
  exclude_apps:
    type: list
    default: []
    description: Never recall an app whose name contains one of these.
  exclude_windows:
    type: list
    default: []
    description: Never recall a window whose title contains one of these.
  exclude_urls:
    type: list
    default: []
    description: Never recall these sites or addresses.
  exclude_sensitive:
    type: bool
    default: true
    description: Also exclude password managers and private browser windows.
