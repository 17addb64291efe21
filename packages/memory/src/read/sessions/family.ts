import { BacktrailError } from "@backtrail/schema";
import type { SessionRecord } from "@backtrail/store";
import type { Fork } from "@backtrail/store/internal";
import type { View } from "../../core/workspace.js";
import { callingSession, resolveTarget } from "./resolve.js";

/** Who was forked from whom, among one provider's sessions. Ids may name sessions that are not indexed. */
export class Descent {
  readonly #view: View;
  readonly #provider: string;
  readonly #forks: ReadonlyMap<string, Fork>;
  readonly #children = new Map<string, Fork[]>();

  constructor(view: View, provider: string) {
    this.#view = view;
    this.#provider = provider;
    this.#forks = view.snapshot.lineage.forks(provider);
    for (const fork of this.#forks.values())
      this.#children.set(fork.parent, [...this.forksOf(fork.parent), fork]);
  }

  /** Undefined for a parent that is only known by its id. */
  session(sessionId: string): SessionRecord | undefined {
    return this.#view.snapshot.sessions
      .find(sessionId)
      .find((each) => each.sessionId === sessionId && each.provider === this.#provider);
  }

  /** The oldest first. */
  forksOf(sessionId: string): Fork[] {
    return this.#children.get(sessionId) ?? [];
  }

  /** The parent first. */
  ancestors(sessionId: string): string[] {
    const ids: string[] = [];
    for (let fork = this.#forks.get(sessionId); fork; fork = this.#forks.get(fork.parent))
      ids.push(fork.parent);
    return ids;
  }

  descendants(sessionId: string): string[] {
    const ids = [sessionId];
    for (const id of ids) ids.push(...this.forksOf(id).map((fork) => fork.sessionId));
    return ids.slice(1);
  }
}

/** A session with its indexed ancestors and descendants. */
export function familyOf(view: View, session: SessionRecord): SessionRecord[] {
  const descent = new Descent(view, session.provider);
  const relatives = [...descent.ancestors(session.sessionId), ...descent.descendants(session.sessionId)];
  return [session, ...relatives.flatMap((id) => descent.session(id) ?? [])];
}

/** A session's indexed ancestors, the parent first. */
export function ancestorsOf(view: View, session: SessionRecord): SessionRecord[] {
  const descent = new Descent(view, session.provider);
  return descent.ancestors(session.sessionId).flatMap((id) => descent.session(id) ?? []);
}

/** The session that an id, a prefix or a ref names. Without a name, the one of the agent that is calling. */
export function sessionNamed(view: View, name: string | undefined): SessionRecord {
  const wanted = name ?? callingSession(view)?.sessionId;
  if (typeof wanted === "string" && wanted.trim()) return resolveTarget(view, wanted).session;
  throw new BacktrailError("invalid_argument", "Name a session. `backtrail sessions` lists their ids.");
}
