"""One small function for each command. Importing them registers them."""

from bot.engine.handlers import attacks, care, fights, files, gear, looking, odds, rolls, seats, sheets, undo

__all__ = ["attacks", "care", "fights", "files", "gear", "looking", "odds", "rolls", "seats", "sheets", "undo"]
