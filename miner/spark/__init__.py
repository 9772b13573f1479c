"""These modules work in a Spark session that they are given, whether it is a classic one or one of Spark Connect."""
