"""Readers of records with named fields: JSON Lines, Parquet, CSV and TSV."""
