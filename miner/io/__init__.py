"""This package finds, reads and writes files, local or remote. It knows nothing of linguistics."""
