"""Exact odds, armor wear and the simulator.

`questions` and `answers` are plain data. The rest needs numpy, which only the process that answers ever imports.
"""
