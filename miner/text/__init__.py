"""Documents without syntax: sentence boundaries, offsets, and parsing on request."""
