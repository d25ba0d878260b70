"""The providers' formats, and the framings of their streams."""
