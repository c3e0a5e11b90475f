"""The ladder's tables."""

from fourbet.web.database import Schema

SCHEMA = Schema(
    "ladder",
    (
        """
        CREATE TABLE teams (
            id INTEGER PRIMARY KEY,
            name TEXT NOT NULL,
            folded_name TEXT NOT NULL UNIQUE,
            token_hash TEXT NOT NULL UNIQUE
        );
        -- One for each upload. The holder of the flag is the last one whose state is 'won'.
        CREATE TABLE challenges (
            id INTEGER PRIMARY KEY,
            team INTEGER NOT NULL REFERENCES teams,
            bot TEXT NOT NULL,
            seed TEXT NOT NULL,
            submitted REAL NOT NULL,
            state TEXT NOT NULL DEFAULT 'queued',
            finished REAL,
            holder INTEGER REFERENCES challenges,  -- NULL for the baseline
            result TEXT,  -- JSON, for everyone
            own_report TEXT,  -- JSON, for this team alone
            holders_report TEXT  -- JSON, for the holder's team alone
        );
        CREATE INDEX challenges_by_state ON challenges (state);
        CREATE INDEX challenges_by_team ON challenges (team, submitted);
        CREATE INDEX challenges_by_holder ON challenges (holder);
        CREATE TABLE uploads (
            challenge INTEGER PRIMARY KEY REFERENCES challenges,
            content BLOB NOT NULL
        );
        """,
        """
        -- 'active', 'suspended' or 'removed'. A removed team keeps its row, for others' matches.
        ALTER TABLE teams ADD COLUMN state TEXT NOT NULL DEFAULT 'active';
        -- Counts matches as they end. Teams take turns, so that is not the order of upload.
        -- The holder is now the last by this count whose state is 'won' and whose team is active.
        ALTER TABLE challenges ADD COLUMN finish_order INTEGER;
        UPDATE challenges SET finish_order = id WHERE state != 'queued';
        CREATE UNIQUE INDEX challenges_by_finish ON challenges (finish_order);
        CREATE TABLE deadline (closes REAL);
        INSERT INTO deadline VALUES (NULL);
        CREATE TABLE finals (
            id INTEGER PRIMARY KEY,
            started REAL NOT NULL,
            rules TEXT NOT NULL,  -- JSON
            hands INTEGER NOT NULL,  -- in each pairing
            seed TEXT NOT NULL,
            is_cancelled INTEGER NOT NULL DEFAULT FALSE
        );
        CREATE TABLE final_entries (
            final INTEGER NOT NULL REFERENCES finals,
            team INTEGER NOT NULL REFERENCES teams,
            challenge INTEGER REFERENCES challenges,  -- NULL if the team had uploaded nothing
            starts INTEGER,  -- whether the bot can be loaded; NULL until that has been tried
            faults TEXT NOT NULL DEFAULT '[]',  -- JSON, for this team alone
            PRIMARY KEY (final, team)
        );
        CREATE TABLE final_pairings (
            final INTEGER NOT NULL REFERENCES finals,
            first INTEGER NOT NULL REFERENCES teams,
            second INTEGER NOT NULL REFERENCES teams,
            result TEXT NOT NULL,  -- JSON
            PRIMARY KEY (final, first, second)
        );
        """,
    ),
)
