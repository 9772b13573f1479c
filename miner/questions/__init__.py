"""Spelling a sluice out as a full question."""
