"""The plugin in a real home, with its time limits lifted, so that no result depends on a machine's load."""

TIME_LIMITS = (
    "tools.PATIENCE",
    "turns.turn.DEADLINE",
    "recall.finder._PATIENCE_WITH_MODEL",
    "recall.finder._PATIENCE_WHILE_IT_LOADS",
    "provider._PATIENCE_AT_EXIT",
    "stores.base.PATIENCE_WHILE_CHECKING",
    "stores.base.PATIENCE_WHILE_FILLING",
)


def install(home, **settings):
    home.add_plugin("bilinc", **settings)
    for limit in TIME_LIMITS:
        *module, name = limit.split(".")
        file = home.path.joinpath("plugins/bilinc/hermes_bilinc", *module).with_suffix(".py")
        source = file.read_text(encoding="utf-8")
        assert name in source
        file.write_text(f"{source}{name} = 90\n", encoding="utf-8")
