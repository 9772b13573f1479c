"""This package reads review sheets, works out what follows from their corrections, and summarizes them."""
