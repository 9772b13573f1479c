"""Executors run this package. It turns one shard into Parquet parts and a receipt."""
