"""One object for each provider, and the guard's own calls to models."""
