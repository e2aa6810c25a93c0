from .hermes_bilinc import is_loading_provider, new_provider, register_hooks


def register(ctx):
    if is_loading_provider(ctx):
        # The installer knows a memory provider by finding this call in a top-level file.
        ctx.register_memory_provider(new_provider())
    else:
        register_hooks(ctx)
