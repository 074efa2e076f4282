"""Each module has a TITLE and a rows() that yields harness.Row."""
