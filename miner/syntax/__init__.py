"""One representation of sentences, whatever reader or parser made them."""
