"""What is measured of each candidate: a module for each group. docs/architecture.md shows how to add one."""
