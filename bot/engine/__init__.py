"""Turns a request into an outcome: names, rights, one handler for each command, and one commit."""
