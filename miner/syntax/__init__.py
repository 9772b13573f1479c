"""This package defines the one representation of sentences that every reader and parser produces."""
