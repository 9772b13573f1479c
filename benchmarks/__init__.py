"""These scripts measure speed, memory and accuracy. `make bench` and `make reproduce` run them."""
