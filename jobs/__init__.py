"""The commands, and the Spark set-up and planning that they share."""
