"""This package runs the corpus jobs: it starts Spark, plans the shards, takes leases and resumes stopped runs."""
