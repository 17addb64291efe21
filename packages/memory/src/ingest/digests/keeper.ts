import type { SessionKey } from "@backtrail/schema";
import { failureOf } from "@backtrail/store";
import {
  ActivityStore,
  digestJobOf,
  type PackedTurn,
  sourceName,
  takeProjection,
} from "@backtrail/store/projections";
import { activityLock, besideIndex } from "../../core/beside-index.js";
import type { TaskOptions } from "../../core/options/task.js";
import type { Workspace } from "../../core/workspace.js";
import type { Draft } from "./drafter.js";
import { digestSession } from "./session.js";
import { saveWithSignals } from "./signals.js";
import { draftKey } from "./turn.js";
import { updateStore } from "./update.js";

/**
 * Keeps the activity store in step with a refresh. It never waits for the store, and leaves a damaged one alone: the
 * next command that reads the store catches up from the archive.
 */
export class ActivityKeeper {
  readonly #workspace: Workspace;
  readonly #sessions = new Map<string, SessionKey>();
  readonly #drafts = new Map<string, PackedTurn>();

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  add(session: SessionKey, drafts: readonly Draft[]): void {
    if (drafts.length > 0) this.#sessions.set(sourceName(session), session);
    for (const [key, digest] of drafts) this.#drafts.set(key, digest);
  }

  /** Saves the drafts that linking has borne out. The index must just have been committed. */
  saveDrafts(): void {
    let taken: Taken = null;
    try {
      taken = this.#take();
      if (taken) this.#adopt(taken.store);
      taken?.store.commit();
    } catch (error) {
      if (failureOf(error) === null) throw error;
    } finally {
      taken?.release();
      this.#sessions.clear();
      this.#drafts.clear();
    }
  }

  /**
   * Saves the last drafts, and digests from the archive what had none.
   *
   * @param isHurried - A search waits for it, so a store that is not whole is left as it is.
   */
  async finish(task: TaskOptions, isHurried: boolean): Promise<void> {
    let taken: Taken = null;
    try {
      taken = this.#take();
      if (!taken) return;
      const { store } = taken;
      this.#adopt(store);
      if (!isHurried || store.value("isComplete"))
        await updateStore(this.#workspace, store, task, { isHurried });
      store.commit();
    } catch (error) {
      if (failureOf(error) === null) throw error;
    } finally {
      taken?.release();
    }
  }

  #take() {
    const workspace = this.#workspace;
    const { path } = besideIndex(workspace, "activity");
    const { identity } = workspace.read(({ snapshot }) => snapshot.changes.position());
    return path === null ? null : takeProjection(ActivityStore, path, activityLock(workspace), identity);
  }

  #adopt(store: ActivityStore): void {
    this.#workspace.read((view) => {
      for (const session of this.#sessions.values()) {
        // No session has the empty stamp, so the next backlog looks for the turns that had no draft.
        const job = digestJobOf(view.snapshot.changes, store, session, "");
        const update = digestSession(view, job, (thread, { number, source }) =>
          source === null ? undefined : this.#drafts.get(draftKey(thread, number, source)),
        );
        if (update) saveWithSignals(store, view.settings.config, update);
      }
    });
  }
}

type Taken = ReturnType<typeof takeProjection<ActivityStore>>;
