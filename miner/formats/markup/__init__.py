"""These modules read unparsed text that has tags or codes in it."""
