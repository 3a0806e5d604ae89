"""Rolls expressions and pools from a source of faces."""
