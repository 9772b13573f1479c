"""WH-phrases, and which of them are sluices."""
