"""A job's output folder: the tables' schemas, the run's record, and reading both."""
