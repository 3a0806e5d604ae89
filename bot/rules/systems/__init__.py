"""The games. A new one is a module here, and an entry in this register."""

from bot.rules.systems import medieval, modern, oldschool

SYSTEMS = {module.SYSTEM.name: module.SYSTEM for module in (medieval, modern, oldschool)}
