"""This package defines and reads a job's output folder: its tables and the run's record."""
