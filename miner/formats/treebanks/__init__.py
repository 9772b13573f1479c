"""These modules read corpora that come with syntax: CoNLL-U, bracketed trees and the output of `parse`."""
