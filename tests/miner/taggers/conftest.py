from importlib.util import find_spec

# These tests import PyTorch, which `make test` does not install.
collect_ignore_glob = [] if find_spec("torch") else ["test_*.py"]
