"""The parts of real_extensions.py."""
