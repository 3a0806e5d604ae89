"""The games themselves. Everything here is pure and synchronous, and no value is changed in place."""
