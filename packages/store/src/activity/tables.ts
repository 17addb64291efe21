export const QUARTER_HOUR = 900_000;

const quarterOf = (row: string) => `coalesce(CAST(${row}.time / ${QUARTER_HOUR} AS INTEGER), 'undated')`;

/** Raise the version when the tables change, or when turns are digested differently. */
export const ACTIVITY = {
  version: 14,
  tables: `
CREATE TABLE projects (id INTEGER PRIMARY KEY, project TEXT NOT NULL, projectId TEXT NOT NULL, UNIQUE (project, projectId));

CREATE TABLE sessions (
  id INTEGER PRIMARY KEY,
  provider TEXT NOT NULL,
  sessionId TEXT NOT NULL,
  json TEXT NOT NULL,
  UNIQUE (sessionId, provider)
);

-- A turn has a session, and an event an eventId.
CREATE TABLE digests (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  session INTEGER,
  agent TEXT,
  number INTEGER,
  stamp TEXT,
  abandoned INTEGER,
  branch TEXT,
  eventId TEXT,
  project INTEGER NOT NULL,
  time INTEGER,
  data BLOB NOT NULL       -- see packing.ts
);
CREATE INDEX digestsBySession ON digests (session, agent, number, stamp) WHERE session IS NOT NULL;
CREATE INDEX digestsByTime ON digests (project, time) WHERE agent = '';
CREATE UNIQUE INDEX digestsByEvent ON digests (eventId) WHERE eventId IS NOT NULL;

-- How many of a project's digests began in each quarter of an hour, or have no time.
CREATE TABLE presence (project INTEGER, quarter INTEGER, digests INTEGER NOT NULL, PRIMARY KEY (project, quarter)) WITHOUT ROWID;
CREATE TRIGGER addPresence AFTER INSERT ON digests BEGIN
  INSERT INTO presence VALUES (new.project, ${quarterOf("new")}, 1) ON CONFLICT DO UPDATE SET digests = digests + 1;
END;
CREATE TRIGGER dropPresence AFTER DELETE ON digests BEGIN
  UPDATE presence SET digests = digests - 1 WHERE project = old.project AND quarter = ${quarterOf("old")};
  DELETE FROM presence WHERE project = old.project AND quarter = ${quarterOf("old")} AND digests = 0;
END;

CREATE TABLE signatures (id INTEGER PRIMARY KEY, text TEXT NOT NULL UNIQUE);
CREATE TABLE failures (
  signature INTEGER, digest INTEGER, session INTEGER, project INTEGER, time INTEGER,
  isNoise INTEGER NOT NULL, -- a run that passed printed it
  position INTEGER NOT NULL, -- among the turn's errors
  PRIMARY KEY (signature, digest)
) WITHOUT ROWID;
CREATE INDEX failuresByDigest ON failures (digest);

CREATE TABLE signals (
  signal TEXT NOT NULL,
  project INTEGER NOT NULL,
  sessionId TEXT NOT NULL,  -- '' for an event without one
  digest INTEGER NOT NULL,
  companions TEXT NOT NULL, -- JSON: the signals that fired on the same calls
  time INTEGER,
  succeededAt INTEGER,      -- of the digest's last command that fired the signal and succeeded
  PRIMARY KEY (project, signal, companions, sessionId, digest)
) WITHOUT ROWID;
CREATE INDEX signalsByDigest ON signals (digest);

-- The last success in a digest of each command that tests, lints, builds or runs its project.
CREATE TABLE routines (
  digest INTEGER NOT NULL,
  kind TEXT NOT NULL,
  command TEXT NOT NULL,
  project INTEGER NOT NULL,
  sessionId TEXT NOT NULL,
  isPartial INTEGER NOT NULL,
  directory TEXT NOT NULL,
  time INTEGER,
  ref TEXT NOT NULL,
  PRIMARY KEY (digest, kind, command)
) WITHOUT ROWID;

CREATE TRIGGER dropDigest AFTER DELETE ON digests BEGIN
  DELETE FROM routines WHERE digest = old.id;
  DELETE FROM signals WHERE digest = old.id;
  DELETE FROM failures WHERE digest = old.id;
END;
CREATE TRIGGER dropFailure AFTER DELETE ON failures BEGIN
  DELETE FROM signatures WHERE id = old.signature AND NOT EXISTS (SELECT 1 FROM failures WHERE signature = old.signature);
END;
`,
};
