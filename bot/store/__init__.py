"""SQLite, through aiosqlite: the schema, its migrations, and the journal."""
