-- Ids are text: Discord's snowflakes, or the terminal's #channel and @user. JSON columns hold the types of
-- bot/rules, without their defaults.

-- The game table of one channel. Every write raises `revision`, and is made only if it is still the one that was read.
CREATE TABLE tables (
    channel  TEXT PRIMARY KEY,
    server   TEXT NOT NULL,
    revision INTEGER NOT NULL,
    head     TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX tables_by_server ON tables (server);

-- Apart from the head, so that a command writes only what it changed.
CREATE TABLE gear (
    channel TEXT PRIMARY KEY REFERENCES tables ON DELETE CASCADE,
    gear    TEXT NOT NULL
);

CREATE TABLE characters (
    channel TEXT NOT NULL REFERENCES tables ON DELETE CASCADE,
    id      INTEGER NOT NULL,
    sheet   TEXT NOT NULL,
    PRIMARY KEY (channel, id)
) WITHOUT ROWID;

-- The columns are the fields of Entry, in records.py. `standing` is 0 while the entry is undone.
CREATE TABLE journal (
    channel     TEXT NOT NULL REFERENCES tables ON DELETE CASCADE,
    position    INTEGER NOT NULL,
    kind        TEXT NOT NULL,
    number      INTEGER NOT NULL,
    user        TEXT NOT NULL,
    opens       INTEGER NOT NULL,
    first_round INTEGER NOT NULL,
    standing    INTEGER NOT NULL,
    reversal    TEXT,
    events      TEXT NOT NULL,
    PRIMARY KEY (channel, position)
);

-- Who has left a trace at which table, so that forgetting someone never searches them all.
CREATE TABLE members (
    user    TEXT NOT NULL,
    channel TEXT NOT NULL REFERENCES tables ON DELETE CASCADE,
    PRIMARY KEY (user, channel)
) WITHOUT ROWID;
CREATE INDEX members_by_channel ON members (channel);

-- The pinned message of a fight, and the revision of the table that it shows. It outlasts a forgotten table until the
-- message has been taken down.
CREATE TABLE trackers (
    channel  TEXT PRIMARY KEY,
    message  INTEGER NOT NULL,
    fight    INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    pinned   INTEGER NOT NULL
) WITHOUT ROWID;

-- Messages and interactions that were handled, with the journal entry of any change that they made.
CREATE TABLE receipts (
    id       INTEGER PRIMARY KEY,
    at       INTEGER NOT NULL,
    position INTEGER
);

CREATE TABLE saved (
    user   TEXT NOT NULL,
    server TEXT NOT NULL,
    name   TEXT NOT NULL,
    text   TEXT NOT NULL,
    PRIMARY KEY (user, server, name)
) WITHOUT ROWID;

CREATE TABLE servers (
    server  TEXT PRIMARY KEY,
    prefix  TEXT,
    left_at INTEGER
) WITHOUT ROWID;

CREATE TABLE notes (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;
