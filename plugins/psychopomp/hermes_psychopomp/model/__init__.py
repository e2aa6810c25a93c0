"""The things that every layer speaks of: pages, files, the watch's state and a refusal."""
