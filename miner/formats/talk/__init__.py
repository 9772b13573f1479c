"""Readers of transcripts and subtitles."""
