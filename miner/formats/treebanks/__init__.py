"""Readers of corpora that come with syntax: CoNLL-U, bracketed trees and our own parsed corpora."""
