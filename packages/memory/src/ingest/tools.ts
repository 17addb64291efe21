import { Archive, type ForgetFilter } from "@backtrail/archive";
import { createRedactor, type Redactor } from "@backtrail/redact";
import type { StreamDescriptor } from "@backtrail/schema";
import { type ExclusionTest, exclusionsOf, type ProjectHints, projectOf } from "@backtrail/schema/log";
import { TermEncoder } from "@backtrail/store";
import type { Adapters } from "../core/adapters/modules.js";
import { loadAdapters } from "../core/adapters/registry.js";
import { forgetFilterOf } from "../core/forgetting.js";
import { type Detector, detectorFor } from "./digests/signals.js";
import type { IngestSetup } from "./job.js";

const GIT_TIMEOUT_MS = 10_000;

export type Origin = NonNullable<StreamDescriptor["origin"]>;

/** What one thread needs to run jobs. */
export interface Tools {
  setup: IngestSetup;
  adapters: Adapters;
  archive: Archive;
  redactor: Redactor;
  forgetFilter: ForgetFilter;
  encoder: TermEncoder;
  detect: Detector;
  /** Null when nothing is excluded. */
  isExcluded: ExclusionTest | null;
  originOf(cwd: string, hints: { remote?: string; repositoryRoot?: string }): Origin;
}

export async function createTools(setup: IngestSetup): Promise<Tools> {
  const origins = new Map<string, Origin>();
  const rootCommits = new Map<string, string | null>();
  /** Starting git costs as much as indexing a small session, and a repository's folders share the answer. */
  const rootCommit: ProjectHints["rootCommit"] = (gitDirectory, ask) => {
    if (!rootCommits.has(gitDirectory)) rootCommits.set(gitDirectory, ask(GIT_TIMEOUT_MS));
    return rootCommits.get(gitDirectory) ?? null;
  };
  return {
    setup,
    adapters: await loadAdapters(setup.adapters),
    archive: new Archive(setup.archive),
    redactor: createRedactor(setup.redaction),
    forgetFilter: forgetFilterOf(setup.data),
    encoder: new TermEncoder(),
    detect: detectorFor(setup),
    isExcluded: await exclusionsOf(setup.exclude),
    originOf(cwd, { remote, repositoryRoot }) {
      const key = JSON.stringify([cwd, remote, repositoryRoot]);
      let origin = origins.get(key);
      if (!origin) {
        const { root, project, projectId } = projectOf(cwd, { remote, repositoryRoot, rootCommit });
        origin = { cwd, root, project, projectId };
        origins.set(key, origin);
      }
      return origin;
    },
  };
}
