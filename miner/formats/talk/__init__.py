"""These modules read transcripts, conversations and subtitles."""
