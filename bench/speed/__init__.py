"""The benchmark of extension builds; see run_speed.py."""
