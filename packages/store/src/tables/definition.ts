/**
 * The index is disposable, so it has no migrations: one of another version is built again from the archive.
 * Raise this when the tables change, or when adapters or the tokenizer read old lines differently.
 */
export const INDEX_VERSION = 6;

/** What the sightings of one commit or pull request share when they lie in different projects. */
export const TIE = "coalesce(sighting ->> 'subject', sighting ->> 'hash', sighting ->> 'url')";

export const TABLES = `
CREATE TABLE meta (key TEXT PRIMARY KEY, value);
INSERT INTO meta VALUES ('identity', hex(randomblob(8)));

CREATE TABLE sessions (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  provider TEXT NOT NULL,
  sessionId TEXT NOT NULL,
  namedParent TEXT,      -- the parent that the transcript names, indexed or not
  parentSessionId TEXT,
  forkTurn INTEGER,
  directory TEXT NOT NULL DEFAULT '',  -- the directoryKey of its cwd
  project TEXT NOT NULL DEFAULT '',
  projectId TEXT NOT NULL DEFAULT '',
  startedAt INTEGER,
  lastAt INTEGER,
  modifiedAt INTEGER NOT NULL DEFAULT 0,
  turnCount INTEGER NOT NULL DEFAULT 0,
  hasTurns INTEGER NOT NULL DEFAULT 0,
  automated INTEGER NOT NULL DEFAULT 0,
  onlyBranch TEXT,       -- null when its turns were on several
  summary TEXT,          -- JSON: what is shown but never filtered on
  UNIQUE (sessionId, provider)
);
CREATE INDEX sessionsByParent ON sessions (namedParent) WHERE namedParent IS NOT NULL;
CREATE INDEX sessionsByFork ON sessions (parentSessionId) WHERE parentSessionId IS NOT NULL;
-- Filters and facets read this instead of the rows, which are ten times larger.
CREATE INDEX sessionLabels ON sessions (id, provider, project, projectId, directory);
CREATE INDEX sessionsByAge ON sessions (lastAt);
CREATE INDEX sessionsByChange ON sessions (modifiedAt DESC, lastAt DESC, sessionId);
CREATE INDEX sessionsByProject ON sessions (project COLLATE NOCASE, projectId);
CREATE INDEX sessionsByPlace ON sessions (directory, project, startedAt, hasTurns);
CREATE INDEX automatedSessions ON sessions (modifiedAt) WHERE automated;

-- One archive file, and how far it and its source have been read.
CREATE TABLE streams (
  id INTEGER PRIMARY KEY,
  session INTEGER NOT NULL,
  file TEXT NOT NULL UNIQUE,
  role TEXT NOT NULL,
  format TEXT NOT NULL,
  progress TEXT NOT NULL,
  parser TEXT
);
CREATE INDEX streamsBySession ON streams (session);

-- One generation of a stream.
CREATE TABLE segments (
  id INTEGER PRIMARY KEY,
  stream INTEGER NOT NULL,
  generation INTEGER NOT NULL,
  spilledPart INTEGER,   -- a side file's content, which belongs to the turn that names the file
  facts TEXT NOT NULL,   -- JSON: [agent, facts] pairs
  UNIQUE (stream, generation)
);

CREATE TABLE turns (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  session INTEGER NOT NULL,
  segment INTEGER NOT NULL,
  agent TEXT NOT NULL,   -- '' on the main thread
  local INTEGER NOT NULL,   -- counted within the segment and agent
  previous INTEGER NOT NULL,   -- the row of the turn before it there, or 0
  ordinal INTEGER,          -- the provider's own counter
  own INTEGER NOT NULL,
  undone INTEGER NOT NULL DEFAULT 0,  -- as the segment itself tells
  number INTEGER NOT NULL,  -- these three follow from the whole family
  abandoned INTEGER NOT NULL DEFAULT 0,
  inherited INTEGER NOT NULL DEFAULT 0,
  compacted INTEGER NOT NULL DEFAULT 0,
  branch TEXT,
  model TEXT,
  intent INTEGER NOT NULL DEFAULT 0,
  durationMs INTEGER,
  startedAt INTEGER,
  lastAt INTEGER,
  prompt TEXT,           -- its start
  queuedKey INTEGER,     -- its key, while it only waits in the queue
  automation INTEGER,    -- how much the prompt looks like a program's
  topics TEXT,           -- JSON: what it offers as the session's title
  planMade INTEGER,      -- a hash of the last plan that it proposed
  planTaken INTEGER,     -- a hash of the approved plan that opened it
  plannedIn TEXT,        -- the session that the client names as that plan's source
  calls BLOB,            -- see model-calls.ts
  counted TEXT,          -- JSON: for each model, the tokens of those calls that no earlier turn holds
  UNIQUE (segment, agent, local)
);
CREATE INDEX turnsBySession ON turns (session, agent, number);
CREATE INDEX turnsByPlanMade ON turns (planMade) WHERE planMade IS NOT NULL;
CREATE INDEX turnsByPlanTaken ON turns (planTaken) WHERE planTaken IS NOT NULL;

-- Turns that a fork holds but an ancestor owns.
CREATE TABLE inheritance (
  session INTEGER NOT NULL,
  number INTEGER NOT NULL,
  turn INTEGER NOT NULL,
  copied INTEGER NOT NULL,
  abandoned INTEGER NOT NULL,
  PRIMARY KEY (session, number, turn)
) WITHOUT ROWID;

-- Where parts lie in the archive; see part-runs.ts. Their text is not kept here.
CREATE TABLE partRuns (
  first INTEGER PRIMARY KEY,
  size INTEGER NOT NULL,
  turn INTEGER,
  segment INTEGER NOT NULL,
  data BLOB NOT NULL
);
CREATE INDEX partRunsByTurn ON partRuns (turn);

-- See columns/layout.ts.
CREATE TABLE partCodes (page INTEGER PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE turnRuns (first INTEGER PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE partDetails (page INTEGER PRIMARY KEY, data BLOB NOT NULL);

-- Sessions that share a prompt's key are one family.
CREATE TABLE places (    -- what each session's own files say of its project
  session INTEGER PRIMARY KEY,
  root TEXT NOT NULL,
  project TEXT NOT NULL,
  projectId TEXT NOT NULL,
  hasBranch INTEGER NOT NULL
);
CREATE INDEX placesByRoot ON places (root, project, projectId, hasBranch);
CREATE TABLE promptKeys (key INTEGER, session INTEGER, time INTEGER, PRIMARY KEY (key, session)) WITHOUT ROWID;
CREATE INDEX promptKeysBySession ON promptKeys (session);

-- Tool results whose whole text is in a side file.
CREATE TABLE spills (
  session INTEGER NOT NULL,
  role TEXT NOT NULL,
  preview INTEGER NOT NULL,
  callId TEXT NOT NULL,
  PRIMARY KEY (session, role, preview)
) WITHOUT ROWID;

-- The files that a session read or changed. A relative path starts at its directory.
CREATE TABLE files (session INTEGER, path TEXT, PRIMARY KEY (session, path)) WITHOUT ROWID;

-- Session 0 holds what the event logs skipped.
CREATE TABLE skips (session INTEGER, reason TEXT, count INTEGER, PRIMARY KEY (session, reason)) WITHOUT ROWID;

CREATE TABLE events (
  part INTEGER PRIMARY KEY,
  eventId TEXT NOT NULL UNIQUE,
  type TEXT NOT NULL,
  sessionId TEXT,        -- namedSession, or else the session in which it turns out to have happened
  provider TEXT,
  project TEXT,
  projectId TEXT,
  directory TEXT,
  branch TEXT,
  time INTEGER,
  namedSession TEXT,
  key INTEGER,           -- see events/identity.ts
  signature INTEGER NOT NULL,
  shape INTEGER NOT NULL,
  counterpart INTEGER,          -- the key of the same event in the session's actions, or 0 for a repeated prompt
  sighting TEXT,         -- of a commit or a pull request, see events/links.ts
  json TEXT NOT NULL
);
CREATE INDEX eventsByTime ON events (time);
CREATE INDEX eventsByType ON events (type, time);
CREATE INDEX eventsBySession ON events (sessionId);
CREATE INDEX eventsByName ON events (namedSession);
CREATE INDEX eventsWithSighting ON events (${TIE}, project) WHERE sighting IS NOT NULL;
CREATE INDEX eventsByCommit ON events (key) WHERE key < 0;

-- The claims and decisions of the wiki's pages.
CREATE TABLE passages (part INTEGER PRIMARY KEY, page TEXT NOT NULL, json TEXT NOT NULL);
CREATE INDEX passagesByPage ON passages (page);

-- The events that transcripts hold. Their fields are read from the archive when they are shown.
CREATE TABLE actions (
  session INTEGER NOT NULL,
  part INTEGER NOT NULL,    -- the call or the result, whichever holds the event's words
  key INTEGER NOT NULL,
  other INTEGER NOT NULL,   -- how far off the other of the two is
  type INTEGER NOT NULL,
  time INTEGER,
  signature INTEGER NOT NULL,
  shape INTEGER NOT NULL,
  sighting TEXT,
  PRIMARY KEY (session, part, key)
) WITHOUT ROWID;
CREATE INDEX actionsByCommit ON actions (key) WHERE key < 0;
CREATE INDEX actionsWithSighting ON actions (${TIE}) WHERE sighting IS NOT NULL;

-- Decisions and rules. They keep their words, since a project's are compared whenever one is read.
CREATE TABLE rulings (
  session INTEGER NOT NULL,
  part INTEGER NOT NULL,    -- holds its words
  eventId TEXT NOT NULL,
  verdict INTEGER NOT NULL, -- the part that settled it
  type TEXT NOT NULL,
  time INTEGER,
  json TEXT NOT NULL,
  PRIMARY KEY (session, part, eventId)
) WITHOUT ROWID;
CREATE INDEX rulingsByPart ON rulings (part);

-- For a commit or a pull request, the event that stands for it now. For a merge, the one that opened the pull request.
CREATE TABLE eventLinks (eventId TEXT PRIMARY KEY, successor TEXT, opening TEXT) WITHOUT ROWID;
CREATE INDEX eventLinksBySuccessor ON eventLinks (successor);

-- The full-text index; see postings/segment.ts and term-segments.ts.
CREATE TABLE termSegments (first INTEGER PRIMARY KEY, dictionaryBytes INTEGER NOT NULL, listBytes INTEGER NOT NULL);
CREATE TABLE termBlocks (segment INTEGER NOT NULL, lastTerm BLOB NOT NULL, start INTEGER NOT NULL, entries BLOB NOT NULL);
CREATE INDEX termBlocksInOrder ON termBlocks (segment, lastTerm);
CREATE TABLE termPages (id INTEGER PRIMARY KEY, data BLOB NOT NULL);
-- Parts that are gone, but that a segment still lists.
CREATE TABLE removedParts (part INTEGER PRIMARY KEY);
`;
