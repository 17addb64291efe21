/** Raise the version when the tables change, or when observations are made or linked differently. */
export const GRAPH = {
  version: 9,
  tables: `
CREATE TABLE observations (
  row INTEGER PRIMARY KEY,
  origin TEXT NOT NULL,    -- the session or event that it was made from
  id TEXT NOT NULL,
  hidden INTEGER NOT NULL DEFAULT 0,  -- another origin tells of the same thing
  scope TEXT NOT NULL,     -- the project's id, or else its name
  project TEXT NOT NULL,
  time INTEGER NOT NULL,
  sequence INTEGER NOT NULL,
  type TEXT NOT NULL,
  sessionId TEXT,
  place TEXT,              -- its turn or event
  sha TEXT,
  playbookId TEXT,
  json TEXT NOT NULL
);
CREATE UNIQUE INDEX observationsById ON observations (id, origin);
CREATE INDEX observationsByOrigin ON observations (origin);
CREATE INDEX observationsByTime ON observations (scope, time);
CREATE INDEX observationsByPlace ON observations (place) WHERE place IS NOT NULL;
CREATE INDEX observationsBySha ON observations (sha) WHERE sha IS NOT NULL;
CREATE INDEX observationsByPlaybook ON observations (playbookId) WHERE playbookId IS NOT NULL;

-- The project that each origin names, and the folder that it was in.
CREATE TABLE homes (origin TEXT PRIMARY KEY, root TEXT NOT NULL, projectId TEXT NOT NULL) WITHOUT ROWID;
CREATE INDEX homesByRoot ON homes (root, projectId);

-- The inferred edges. The others follow from the observations themselves.
CREATE TABLE edges (
  owner INTEGER NOT NULL,  -- the observation whose linking made it
  position INTEGER NOT NULL,
  type TEXT NOT NULL,
  source TEXT NOT NULL,
  target TEXT NOT NULL,
  confidence REAL NOT NULL,
  time INTEGER NOT NULL,   -- the owner's
  json TEXT NOT NULL,
  PRIMARY KEY (owner, position)
);
CREATE INDEX edgesBySource ON edges (source);
CREATE INDEX edgesByTarget ON edges (target, type);

-- Lists of a project's observations, such as those that changed one file.
CREATE TABLE lists (id INTEGER PRIMARY KEY, kind TEXT NOT NULL, name TEXT NOT NULL, scope TEXT NOT NULL, UNIQUE (kind, name, scope));
CREATE TABLE listItems (list INTEGER, time INTEGER, owner INTEGER, PRIMARY KEY (list, time, owner)) WITHOUT ROWID;
CREATE INDEX listItemsByOwner ON listItems (owner);

CREATE TRIGGER dropObservation AFTER DELETE ON observations BEGIN
  DELETE FROM edges WHERE owner = old.row;
  DELETE FROM listItems WHERE owner = old.row;
END;
CREATE TRIGGER dropListItem AFTER DELETE ON listItems BEGIN
  DELETE FROM lists WHERE id = old.list AND NOT EXISTS (SELECT 1 FROM listItems WHERE list = old.list);
END;
`,
};

/** The fields of an edge that it is looked up by. The others are kept as they are. */
export interface StoredEdge {
  type: string;
  source: string;
  target: string;
  confidence: number;
}
