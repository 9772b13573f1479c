"""What an executor runs: one shard in, Parquet parts and a receipt out."""
