import { existsSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { BacktrailError } from "@backtrail/schema";
import { crossesLink, readIfThere, statOf, writeAtomic } from "@backtrail/schema/files";
import { audit } from "../folder/audit.js";
import type { DataFolder } from "../folder/data-folder.js";
import { inspect } from "../folder/inspect.js";
import { isSafeName, kindOf } from "../folder/names.js";
import { archivedSessions } from "../folder/sessions.js";
import { applyTombstones } from "../forget/apply.js";
import { forgetCovered } from "../forget/covered.js";
import { applyNewRules } from "../forget/redact.js";
import { cleanOwnersFiles } from "../forget/rewrite.js";
import { Archive } from "../frames/archive.js";
import { Intake } from "../merge/intake.js";
import { advance, counted } from "../task.js";
import { CONFIG, restorableConfig } from "./config.js";
import { type BackupEntry, damagedBackup, unpack } from "./container.js";
import { isEncrypted, opening, startOf } from "./encryption.js";
import type { BackupOptions, BackupResult } from "./options.js";
import { Inventory, readReceipt, writeReceipt } from "./receipts.js";

/** Nobody would take what is forgotten out of its pages. */
const WIKI_LEFT_OUT = "The backup's wiki was left out. `backtrail backup --restore` restores it.";
const DIFFERS = Symbol();

/** Merges a backup into the data folder. It reads the file twice, so that a bad one is refused before any change. */
export async function restoreBackup(
  folder: DataFolder,
  file: string,
  options: BackupOptions = {},
): Promise<BackupResult> {
  const path = resolve(file);
  if (!statOf(path)?.isFile()) throw new BacktrailError("not_found", `${path} is no file. Check the path.`);
  const open = await opening(folder, path, options);
  const hasHistory = archivedSessions(new Archive(folder.paths.archive)).length > 0;
  // These files decide what may be restored, so they are read first.
  const rules: BackupEntry[] = [];
  let config: ReturnType<typeof restorableConfig> | undefined;
  let files = 0;
  for await (const entry of unpack(open(), path)) {
    check(entry, path, true);
    if (kindOf(entry.name) === "tombstones") rules.push({ ...entry, bytes: Buffer.from(entry.bytes) });
    if (entry.name === CONFIG) config = restorableConfig(Buffer.from(entry.bytes), path, hasHistory);
    files++;
    options.signal?.throwIfAborted();
  }

  const changed = new Set<string>();
  const warnings = new Set<string>();
  let isWhollyTaken = true;
  const warn = (messages: readonly string[]) => {
    for (const message of messages) warnings.add(message);
  };
  const wiki = new Map<string, Buffer>();
  const differing: string[] = [];
  const refuse = (warning: string) => {
    warnings.add(warning);
    isWhollyTaken = false;
  };
  const take = async (intake: Intake, entry: BackupEntry) => {
    if (entry.name.startsWith("wiki/")) wiki.set(entry.name.slice("wiki/".length), Buffer.from(entry.bytes));
    const isUnkept = entry.name.startsWith("wiki/") && !options.wiki;
    const outcome = isUnkept ? WIKI_LEFT_OUT : await takeEntry(folder.paths.data, intake, entry);
    if (outcome === true) changed.add(entry.name);
    else if (outcome === DIFFERS) differing.push(entry.name);
    else if (outcome) refuse(outcome);
  };
  await folder.owner.exclusively(options.signal, async () => {
    const first = new Intake(folder);
    for (const entry of rules) await take(first, entry);
    if (config) await take(first, { name: CONFIG, bytes: config.content });
    if (config && changed.has(CONFIG)) warn(config.warnings);
    warn(await applyTombstones(folder, options));
    const intake = new Intake(folder);
    let done = 0;
    for await (const entry of unpack(open(), path)) {
      check(entry, path, false);
      if (entry.name !== CONFIG) await take(intake, entry);
      await advance(options, "copying", ++done, files, entry.name);
    }
    const { tombstones } = intake.cleaner.forgetFilter;
    // A page also differs once a build has brought it up to date, or a `forget` has taken claims out of it.
    const forgotten = { sessionIds: tombstones.sessionIds, eventIds: intake.refusedEvents };
    const lost = (differing.length > 0 && options.wiki?.lostPages(wiki, forgotten, false)) || [];
    for (const name of differing.filter(
      (each) => each === CONFIG || lost.includes(each.slice("wiki/".length)),
    ))
      refuse(`${join(folder.paths.data, name)} differs from the backup's, and was kept.`);
    if (tombstones.list.length > 0)
      await cleanOwnersFiles(folder, intake.cleaner, intake.refusedEvents, false);
    if (changed.size > 0) warn(await applyNewRules(folder, options));
    warn(await folder.owner.dropStale());
    audit(folder, "restore", `Restored ${counted(changed.size, "file")} from a backup`, {
      file: path,
      files: changed.size,
      bytes: statSync(path).size,
    });
    if (isWhollyTaken && !readReceipt(folder, path))
      writeReceipt(folder, startOf(path), { action: "restore", inventory: new Inventory() });
  });

  do warn(await folder.owner.refresh(options, true));
  while (await forgetCovered(folder, options.signal));
  const encrypted = isEncrypted(path);
  return {
    action: "restore",
    file: path,
    encrypted,
    files,
    changed: changed.size,
    bytes: statSync(path).size,
    warnings: [...warnings],
  };
}

/** Whether the entry changed anything, a warning, or that the file here is another. History is merged; a page or config.json only fills a gap. */
async function takeEntry(
  data: string,
  intake: Intake,
  { name, bytes }: BackupEntry,
): Promise<boolean | string | typeof DIFFERS> {
  const [top = "", ...below] = name.split("/");
  const target = join(data, name);
  if (intake.isForgotten(name)) return false;
  if (below.length > 0 && crossesLink(join(data, top), below.join("/")))
    return `${target} is a link here, so it was not restored.`;
  if (kindOf(name)) return (await intake.take(name, bytes)).written !== null;
  if (top === "wiki" && intake.cleaner.text(name) !== name)
    return `${intake.cleaner.text(name)} was not restored, since its name holds a forgotten text.`;
  const content = name === CONFIG ? bytes : intake.cleaner.forgetFilter.tombstones.maskJson(bytes);
  if (existsSync(target)) return readIfThere(target)?.equals(content) ? false : DIFFERS;
  writeAtomic(target, content, { isCopy: target.endsWith(".bta") });
  return true;
}

function check({ name, bytes }: BackupEntry, path: string, isThorough: boolean): void {
  const shown = JSON.stringify(name);
  if (kindOf(name)) {
    if (inspect(name, bytes, `${shown} in ${path}`, isThorough) !== "whole")
      throw damagedBackup(path, `${shown} is not sound`);
  } else if (name !== CONFIG && (!name.startsWith("wiki/") || !isSafeName(name) || /\/\.git\//i.test(name))) {
    throw damagedBackup(path, `it holds ${shown}, which has no place in a data folder`);
  }
}
