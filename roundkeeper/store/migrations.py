"""The database's formats. A released migration is never edited: a change is a new one, and a new FORMAT."""

from sqlite_utils import Database, Migrations

FORMAT = 2
migrations = Migrations("roundkeeper")

# Moments are ISO 8601, but for `at`, which is Unix time so that it sorts. Lists and records are JSON.
_FORMAT_1 = (
    "CREATE TABLE kept (key TEXT PRIMARY KEY, value TEXT NOT NULL)",
    """CREATE TABLE fights (
        name TEXT PRIMARY KEY, ruleset TEXT NOT NULL, secret TEXT NOT NULL, first_round INTEGER NOT NULL,
        start TEXT, fighters TEXT NOT NULL, roster TEXT NOT NULL)""",
    """CREATE TABLE health (
        fight TEXT PRIMARY KEY, last_read TEXT, last_tried TEXT, failure TEXT,
        failures INTEGER NOT NULL, failing_since TEXT)""",
    """CREATE TABLE rounds (
        fight TEXT NOT NULL REFERENCES fights, number INTEGER NOT NULL, closed INTEGER NOT NULL,
        edition INTEGER NOT NULL, deadline TEXT, prose TEXT, prose_base TEXT,
        options TEXT NOT NULL, spoiled TEXT NOT NULL, PRIMARY KEY (fight, number))""",
    """CREATE TABLE boundaries (
        fight TEXT NOT NULL REFERENCES fights, round INTEGER NOT NULL, thread TEXT NOT NULL,
        at REAL NOT NULL, serial INTEGER NOT NULL, PRIMARY KEY (fight, round, thread))""",
    """CREATE TABLE posts (
        serial INTEGER PRIMARY KEY, fight TEXT NOT NULL REFERENCES fights, id TEXT NOT NULL, thread TEXT NOT NULL,
        forum_id TEXT NOT NULL, at REAL NOT NULL, round INTEGER NOT NULL, taken INTEGER NOT NULL DEFAULT 0,
        unseen INTEGER NOT NULL DEFAULT 1, header TEXT NOT NULL,
        UNIQUE (fight, id), UNIQUE (fight, thread, forum_id))""",
    "CREATE INDEX posts_by_round ON posts (fight, round)",
    "CREATE INDEX posts_by_time ON posts (fight, thread, at)",
    """CREATE TABLE versions (
        post INTEGER NOT NULL REFERENCES posts, number INTEGER NOT NULL, seen TEXT NOT NULL, content TEXT NOT NULL,
        PRIMARY KEY (post, number))""",
    """CREATE TABLE rulings (
        fight TEXT NOT NULL REFERENCES fights, round INTEGER NOT NULL, number INTEGER NOT NULL,
        made TEXT NOT NULL, ruling TEXT NOT NULL, PRIMARY KEY (fight, round, number))""",
    """CREATE TABLE approvals (
        id INTEGER PRIMARY KEY, fight TEXT NOT NULL REFERENCES fights, round INTEGER NOT NULL, kind TEXT NOT NULL,
        state TEXT NOT NULL, manual INTEGER NOT NULL, approved TEXT NOT NULL, marker TEXT NOT NULL,
        missed TEXT NOT NULL, text TEXT NOT NULL, draft TEXT)""",
    "CREATE INDEX approvals_by_round ON approvals (fight, round)",
    "CREATE INDEX approvals_by_state ON approvals (fight, state)",
    """CREATE TABLE copies (
        approval INTEGER NOT NULL REFERENCES approvals, room TEXT NOT NULL, intent REAL,
        vanished INTEGER NOT NULL, post INTEGER REFERENCES posts, PRIMARY KEY (approval, room))""",
    """CREATE TABLE drafts (
        fight TEXT PRIMARY KEY REFERENCES fights, key TEXT NOT NULL, glance TEXT NOT NULL, draft TEXT NOT NULL)""",
    """CREATE TABLE outlines (
        fight TEXT NOT NULL REFERENCES fights, id TEXT NOT NULL, outline TEXT NOT NULL, PRIMARY KEY (fight, id))""",
    "CREATE TABLE sessions (forum TEXT PRIMARY KEY, state TEXT NOT NULL, refused TEXT, second_try TEXT)",
    "CREATE TABLE waits (forum TEXT PRIMARY KEY, until TEXT NOT NULL, until_uptime REAL NOT NULL)",
    """CREATE TABLE deliveries (
        fight TEXT NOT NULL, event TEXT NOT NULL, destination TEXT NOT NULL, delivered TEXT NOT NULL,
        PRIMARY KEY (fight, event, destination))""",
)
# A draft is made of these tables, so any change to them takes its key away. A new version updates its post's header.
_DRAFT_SOURCES_1 = {
    "fights": ("name", "UPDATE"),
    "rounds": ("fight", "INSERT", "UPDATE", "DELETE"),
    "boundaries": ("fight", "INSERT", "UPDATE", "DELETE"),
    "posts": ("fight", "INSERT", "UPDATE OF header, round, taken"),
    "rulings": ("fight", "INSERT"),
    "approvals": ("fight", "INSERT", "UPDATE"),
}


@migrations()
def format_1(db: Database) -> None:
    for statement in _FORMAT_1:
        db.execute(statement)
    for table, (column, *events) in _DRAFT_SOURCES_1.items():
        for event in events:
            row = "OLD" if event == "DELETE" else "NEW"
            db.execute(
                f"CREATE TRIGGER {table}_{event.split()[0].lower()} AFTER {event} ON {table}"
                f" BEGIN UPDATE drafts SET key = '' WHERE fight = {row}.{column} AND key != ''; END"
            )
    db.execute("PRAGMA user_version = 1")


_FORMAT_2 = (
    "ALTER TABLE posts ADD COLUMN changed_in INTEGER",
    "CREATE INDEX posts_by_change ON posts (fight, changed_in)",
    "ALTER TABLE health ADD COLUMN forum_time REAL",
    "ALTER TABLE rounds ADD COLUMN opened TEXT",
    "ALTER TABLE rounds ADD COLUMN lines TEXT NOT NULL DEFAULT 'null'",
    "ALTER TABLE approvals ADD COLUMN parts TEXT NOT NULL DEFAULT '[]'",
    "UPDATE approvals SET parts = json_array(text)",
    "ALTER TABLE approvals ADD COLUMN unposted TEXT NOT NULL DEFAULT 'null'",
    "ALTER TABLE approvals ADD COLUMN restored INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE approvals ADD COLUMN due TEXT",
    "ALTER TABLE approvals ADD COLUMN sent TEXT",
    "ALTER TABLE approvals ADD COLUMN private INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE approvals ADD COLUMN named TEXT NOT NULL DEFAULT '{}'",
    "ALTER TABLE health ADD COLUMN reminder_failure TEXT",
    "ALTER TABLE copies RENAME TO whole_copies",
    """CREATE TABLE copies (
        approval INTEGER NOT NULL REFERENCES approvals, room TEXT NOT NULL, part INTEGER NOT NULL, intent REAL,
        vanished INTEGER NOT NULL, held INTEGER NOT NULL, last_before INTEGER NOT NULL, post INTEGER REFERENCES posts,
        merged_at REAL, PRIMARY KEY (approval, room, part))""",
    "INSERT INTO copies SELECT approval, room, 0, intent, vanished, 0, 0, post, NULL FROM whole_copies ORDER BY rowid",
    "DROP TABLE whole_copies",
    """CREATE TABLE spans (
        fight TEXT NOT NULL REFERENCES fights, thread TEXT NOT NULL, since REAL NOT NULL, until REAL NOT NULL,
        PRIMARY KEY (fight, thread, since))""",
    """CREATE TABLE decisions (
        fight TEXT NOT NULL REFERENCES fights, number INTEGER NOT NULL, round INTEGER NOT NULL,
        edition INTEGER NOT NULL, made TEXT NOT NULL, kind TEXT NOT NULL, params TEXT NOT NULL, rulings TEXT NOT NULL,
        made_in INTEGER NOT NULL, published INTEGER NOT NULL, effect TEXT NOT NULL, dismissed TEXT NOT NULL,
        changes TEXT NOT NULL, undone INTEGER NOT NULL, PRIMARY KEY (fight, number))""",
    """CREATE TABLE roster_edits (
        fight TEXT NOT NULL REFERENCES fights, number INTEGER NOT NULL, round INTEGER NOT NULL, ruling TEXT,
        fighter TEXT NOT NULL, kind TEXT NOT NULL, fields TEXT NOT NULL, PRIMARY KEY (fight, number))""",
    """CREATE TABLE wordings (
        fight TEXT NOT NULL REFERENCES fights, round INTEGER NOT NULL, id TEXT NOT NULL, lines TEXT NOT NULL,
        PRIMARY KEY (fight, round, id))""",
    """CREATE TABLE dice_secrets (
        fight TEXT NOT NULL REFERENCES fights, round INTEGER NOT NULL, secret TEXT NOT NULL,
        PRIMARY KEY (fight, round))""",
    """INSERT INTO dice_secrets SELECT fight, max(round) + 1, lower(hex(randomblob(32)))
        FROM approvals JOIN fights ON fight = name WHERE kind = 'summary' AND state != 'cancelled'
        GROUP BY fight HAVING max(instr(text, secret)) > 0""",
    "CREATE TABLE first_imports (fight TEXT PRIMARY KEY, data BLOB NOT NULL)",
    """CREATE TABLE cautions (
        fight TEXT NOT NULL, code TEXT NOT NULL, message TEXT NOT NULL, at_desk TEXT NOT NULL,
        PRIMARY KEY (fight, code))""",
    "ALTER TABLE health ADD COLUMN desk_failure TEXT",
    """CREATE TABLE rules (
        fight TEXT NOT NULL REFERENCES fights, round INTEGER NOT NULL, ruleset TEXT NOT NULL, rulebook TEXT NOT NULL,
        options TEXT NOT NULL, roster TEXT NOT NULL, renamed TEXT NOT NULL, PRIMARY KEY (fight, round))""",
    """CREATE TABLE rule_texts (
        fight TEXT NOT NULL, id TEXT NOT NULL, number INTEGER NOT NULL, saved TEXT NOT NULL, text TEXT NOT NULL,
        base TEXT NOT NULL, sound TEXT NOT NULL, typed TEXT NOT NULL, PRIMARY KEY (fight, id))""",
    """INSERT INTO rules SELECT name, first_round, ruleset, '',
        CASE WHEN json_valid(draft) THEN coalesce(json_extract(draft, '$.file.options'), '{}') ELSE '{}' END, '[]', '{}'
        FROM fights LEFT JOIN drafts ON fight = name""",
    "UPDATE drafts SET key = ''",
    "PRAGMA user_version = 2",
)


@migrations()
def format_2(db: Database) -> None:
    for statement in _FORMAT_2:
        db.execute(statement)
