name: psychopomp
version: "2.0.0"
description: >-
  Helps you write a page of your life each week, keeps letters encrypted, and carries both to the people
  you love if you go silent for good and a witness confirms it. It looks through incoming chat messages
  for its codes, runs one thread in the gateway, and sends messages on your behalf to the chats you name,
  through `hermes send` when their platform is not connected. If you set them, it writes an encrypted
  kit to `kit_folder` and calls `heartbeat_url`.
author: The Hermes plugin suite contributors
license: MIT
requires_hermes: ">=0.21.5"
python_runtime: external
provides_hooks:
  - pre_llm_call
  - pre_gateway_dispatch
  - pre_tool_call
  - transform_llm_output
provides_middleware:
  - tool_execution
  - llm_execution
provides_tools:
  - psychopomp_draft_page
  - psychopomp_write_page
  - psychopomp_read_book
  - psychopomp_seal_letter
  - psychopomp_status
config_schema:
  owner_name:
    type: str
    default: ""
    description: Your name, as your witnesses know you. Empty means the name on your chat account.
  silence_days:
    type: int
    default: 30
    description: Days without a word from you before the first check-in.
  grace_hours:
    type: int
    default: 24
    description: Hours between a witness's confirmation and the passage, in which you or a witness can still stop it. With 0, a mistaken code cannot be taken back.
  weekly_page:
    type: bool
    default: true
    description: Whether Hermes offers to write a page with you each week.
  kit_folder:
    type: str
    default: ""
    description: A folder, such as a synced one, in which the gateway keeps your kit current. No card is written there.
  kit_location:
    type: str
    default: ""
    description: Where your family will find the kit, in your own words. Witnesses are told, and new cards say it.
  heartbeat_url:
    type: str
    default: ""
    description: An address at Healthchecks, Uptime Kuma or the like, which the gateway calls every five minutes while it keeps watch.
  owners:
    type: list
    default: []
    description: Your chat accounts, as platform:user-id. Empty means plugins.owners, or else the only person Hermes admits when you first enrol.
