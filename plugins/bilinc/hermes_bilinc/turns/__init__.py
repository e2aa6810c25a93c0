"""What a conversation's turns may read, write and send."""
