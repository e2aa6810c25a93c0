"""Rich text: one small model, a reader for each platform's formatting, and Markdown written from it."""
