"""This package reads records with named fields: JSON Lines, Parquet, CSV and TSV."""
