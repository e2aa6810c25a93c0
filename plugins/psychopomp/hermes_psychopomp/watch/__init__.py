"""The watch: a state machine that does no I/O and reads no clock. The rehearsal runs it too."""
