"""The games. A new one is a module here, and an entry in this register."""

from bot.rules.system import System
from bot.rules.systems import medieval, modern, oldschool

SYSTEMS: dict[str, System] = {module.SYSTEM.name: module.SYSTEM for module in (medieval, modern, oldschool)}
