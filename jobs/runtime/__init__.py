"""What the corpus jobs run on: Spark, planning, leases and resume."""
