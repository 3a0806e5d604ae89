"""Turns facts into replies, and decides who sees which. Importing the modules registers their descriptions."""

from bot.render import changes, dice, help, odds, rounds, settings, sheets, strikes

__all__ = ["changes", "dice", "help", "odds", "rounds", "settings", "sheets", "strikes"]
