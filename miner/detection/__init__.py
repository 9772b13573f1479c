"""This package finds WH-phrases and decides which are sluices. In its rules, `w` is the index of a WH-word in `s`."""
