"""Which language a text is in, and the quick screen that lets most sentences pass unparsed."""
