"""Rows on their way into the database."""

import sqlite3
from itertools import chain

_ROWS_A_STATEMENT = 200

# In the order that foreign keys need.
_STATEMENTS = {
    "tables": """INSERT INTO tables VALUES {}
                 ON CONFLICT DO UPDATE SET revision = excluded.revision, head = excluded.head""",
    "gear": "REPLACE INTO gear VALUES {}",
    "characters": "REPLACE INTO characters VALUES {}",
    "members": "INSERT OR IGNORE INTO members VALUES {}",
    "journal": "INSERT INTO journal VALUES {}",
    "receipts": "INSERT INTO receipts VALUES {}",
}


class Rows:
    """Writes all the rows for one SQL table in one statement.

    Each statement hands Python's lock back and forth between the database's thread and the event loop. Under load,
    that costs more than the write itself, and `executemany` pays it for every row.
    """

    def __init__(self) -> None:
        self._waiting: dict[str, list[tuple[object, ...]]] = {table: [] for table in _STATEMENTS}

    def add(self, table: str, *values: object) -> None:
        self._waiting[table].append(values)

    def write(self, db: sqlite3.Connection) -> None:
        for table, waiting in self._waiting.items():
            for start in range(0, len(waiting), _ROWS_A_STATEMENT):
                rows = waiting[start : start + _ROWS_A_STATEMENT]
                db.execute(_STATEMENTS[table].format(placeholders(rows)), [*chain.from_iterable(rows)])


def placeholders(rows: list[tuple[object, ...]]) -> str:
    return ",".join([f"({','.join('?' * len(rows[0]))})"] * len(rows))
