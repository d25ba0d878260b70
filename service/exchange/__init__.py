"""One request and its reply, with no I/O, and the record that they end in."""
