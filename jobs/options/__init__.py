"""This package defines the options that several commands share."""
