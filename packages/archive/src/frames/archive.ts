import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import type { SessionKey, StreamDescriptor } from "@backtrail/schema";
import { removeTree, statOf } from "@backtrail/schema/files";
import { Appender } from "./appender.js";
import { decodeName, encodeName } from "./names.js";
import { type Frame, readDescriptions, readFrames } from "./read.js";

const EXTENSION = ".bta";

/**
 * The transcripts' own lines, one file a stream. Files are named by their path below the archive's folder:
 * `<machine>/<provider>/<session>/<role>.bta`.
 */
export class Archive {
  readonly #root: string;

  /** @param root - The `archive` folder. It need not exist yet. */
  constructor(root: string) {
    this.#root = root;
  }

  /** The file for a stream. `copy` tells apart sources on one machine that claim the same session and role. */
  fileFor(machine: string, session: SessionKey, role: string, copy = 0): string {
    const name = `${role.split("/").map(encodeName).join(".")}${copy > 0 ? `+${copy}` : ""}`;
    const short = name.length > 200 ? encodeName(name) : name;
    return `${folderOf(encodeName(machine), session)}/${short}${EXTENSION}`;
  }

  /** What a file's name tells of its stream, for when the frame that describes it is damaged. */
  describeByName(session: SessionKey, file: string): StreamDescriptor {
    const name = file.slice(file.lastIndexOf("/") + 1, -EXTENSION.length).replace(/\+\d+$/, "");
    const role = name
      .split(".")
      .map((segment) => decodeName(segment) ?? segment)
      .join("/");
    return {
      type: "stream",
      ...session,
      role,
      format: role.startsWith("side/") ? "text" : "lines",
      sourcePath: "",
      origin: null,
    };
  }

  /** Every archived session, once for each machine that has it. */
  *sessions(): Generator<SessionKey> {
    for (const machine of this.#list("")) {
      for (const provider of this.#list(machine)) {
        for (const name of this.#list(`${machine}/${provider}`)) {
          const sessionId = decodeName(name) ?? this.#recordedId(`${machine}/${provider}/${name}`);
          if (sessionId !== null) yield { provider: decodeName(provider) ?? provider, sessionId };
        }
      }
    }
  }

  /** A session's folders, one for each machine that has it. */
  folders(session: SessionKey): string[] {
    // A listed name may be a stray file or a link that leads nowhere.
    return this.#list("")
      .map((machine) => folderOf(machine, session))
      .filter((folder) => statOf(join(this.#root, folder))?.isDirectory());
  }

  /** A session's files from all machines, with their sizes. */
  files(session: SessionKey): { file: string; size: number }[] {
    return this.folders(session).flatMap((folder) =>
      this.#filesIn(folder).map((file) => ({
        file,
        size: statSync(join(this.#root, file)).size,
      })),
    );
  }

  /** Yields a file's frames, from the one at offset `from`. */
  read(file: string, from = 0): Generator<Frame> {
    return readFrames(join(this.#root, file), from);
  }

  /** How a file has described its stream over time. A new description follows when its source or session moves. */
  descriptions(file: string): StreamDescriptor[] {
    return readDescriptions(join(this.#root, file));
  }

  /** Opens a file to add frames after `end`. */
  appender(file: string, end: number): Appender {
    return new Appender(join(this.#root, file), end);
  }

  /** Deletes a session for good. */
  remove(session: SessionKey): void {
    for (const folder of this.folders(session)) removeTree(join(this.#root, folder));
  }

  #recordedId(folder: string): string | null {
    for (const file of this.#filesIn(folder)) {
      for (const frame of this.read(file)) if (frame.type === "stream") return frame.descriptor.sessionId;
    }
    return null;
  }

  #filesIn(folder: string): string[] {
    return this.#list(folder).flatMap((name) => (name.endsWith(EXTENSION) ? `${folder}/${name}` : []));
  }

  #list(folder: string): string[] {
    try {
      return readdirSync(join(this.#root, folder)).sort();
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === "ENOENT" || code === "ENOTDIR" || code === "ELOOP") return [];
      throw error;
    }
  }
}

function folderOf(machineFolder: string, { provider, sessionId }: SessionKey): string {
  return `${machineFolder}/${encodeName(provider)}/${encodeName(sessionId)}`;
}
