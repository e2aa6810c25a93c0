from .hermes_bilinc import new_provider


def register(ctx):
    # The installer knows a memory provider by finding this call in a top-level file.
    ctx.register_memory_provider(new_provider(ctx))
