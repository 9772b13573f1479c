"""This package defines and reads a job's output folder: its tables, the run's record and its reviews."""
