import { anchorOf, plainText } from "../markdown/parse.js";
import { type Block, headingOf, isProse, levelOf, sectionEnd, splitSections } from "../markdown/sections.js";
import { literal } from "../markdown/write.js";
import { cite, isConflict, isRef, isSameSource, keysIn, refsIn, sourceLine } from "../pages/citations.js";
import {
  appendTo,
  dateOfEntry,
  decisionHeading,
  detailHeading,
  ensureSection,
  findHeading,
  sessionLine,
} from "../pages/layout.js";
import { blockHash, fingerprint } from "../pages/merge.js";
import { DECISIONS, linkTo, pageTitle, pathFor } from "../pages/names.js";
import type { Citation, Resolver } from "../source.js";
import { Draft, type WikiChanges } from "../storage/draft.js";
import type { Wiki } from "../storage/wiki.js";
import { oneLine } from "../text.js";
import { type Claim, type Operation, parseBatch, refusal } from "./operations.js";

/** Options of {@link applyOperations}. */
export interface ApplyOptions {
  /** Looks up each ref. A claim with one that leads nowhere is refused. */
  resolve: Resolver;
  /** Check the operations and report what they would change, but write nothing. */
  dryRun?: boolean;
}

/** What {@link applyOperations} did. */
export interface ApplyResult extends WikiChanges {
  /** Claims that are new. */
  added: number;
  /** Claims that the wiki had already. */
  known: number;
  /** Contradictions that were recorded. */
  conflicts: number;
}

/** A claim that is ready for a page. */
interface Cited {
  /** Redacted, and not yet escaped. */
  text: string;
  markdown: string;
  citations: [Citation, ...Citation[]];
}

/** What is wrong with one operation. */
class Problem extends Error {}

/**
 * Checks page operations, and then writes all of their pages and the unit's cursor, or nothing.
 *
 * @param batch - `{unit, cursor, operations}`, as {@link OPERATIONS_FORMAT} describes it.
 * @throws `BacktrailError` `invalid_operations`, which names every problem.
 */
export function applyOperations(wiki: Wiki, batch: unknown, { resolve, dryRun }: ApplyOptions): ApplyResult {
  const { unit, cursor, operations } = parseBatch(batch);
  const draft = new Draft(wiki);
  const editor = new Editor(wiki, draft, resolve);
  const problems: string[] = [];
  const attempt = (step: (operation: Operation) => void) => {
    for (const [at, operation] of operations.entries()) {
      try {
        step(operation);
      } catch (error) {
        if (!(error instanceof Problem) && (error as { code?: string }).code !== "invalid_page") throw error;
        problems.push(`operations[${at}]: ${(error as Error).message}`);
      }
    }
  };
  attempt((operation) => editor.apply(operation));
  // Last, since a link may lead to a page that a later operation creates.
  if (problems.length === 0) attempt((operation) => editor.link(operation));
  if (problems.length > 0) throw refusal(problems);
  if (draft.pages().length > 0) draft.buildIndex();
  if (unit !== undefined && cursor !== undefined) draft.cursors.set(unit, cursor);
  return { ...draft.save(dryRun), ...editor.counts };
}

/** Equal for texts that differ only in case, spacing and final punctuation. */
function wording(text: string): string {
  return oneLine(text)
    .toLowerCase()
    .replace(/[.!]+$/, "");
}

function wordingOf({ text }: Block): string {
  return wording(plainText(text, isRef));
}

class Editor {
  readonly counts = { added: 0, known: 0, conflicts: 0 };
  readonly #wiki: Wiki;
  readonly #draft: Draft;
  readonly #resolve: Resolver;

  constructor(wiki: Wiki, draft: Draft, resolve: Resolver) {
    this.#wiki = wiki;
    this.#draft = draft;
    this.#resolve = resolve;
  }

  apply(operation: Operation): void {
    if (operation.type === "decision") this.#decide(operation);
    else if (operation.type === "settle") this.#settle(operation);
    else this.#describe(operation);
  }

  link(operation: Operation): void {
    if (operation.type !== "topic" && operation.type !== "entity") return;
    const page = this.#pageOf(operation);
    for (const link of operation.links) {
      const target = this.#existing(link.page);
      const claim = this.#cited(link);
      const blocks = this.#draft.blocks(page);
      const title = pageTitle(
        this.#draft.pages().find((each) => each.page === target) ?? { page: target, markdown: "" },
      );
      if (!this.#isNew(page, blocks, `${title} — ${claim.text}`)) continue;
      appendTo(blocks, ensureSection(blocks, "## Relationships"), {
        text: `- ${linkTo(page, target, title)} — ${claim.markdown}`,
      });
      this.#write(page, blocks, [claim]);
    }
  }

  #describe(operation: Extract<Operation, { name: string }>): void {
    const page = this.#pageOf(operation);
    const blocks = this.#draft.blocks(page);
    if (blocks.length === 0) {
      if (!operation.overview) throw new Problem(`${page} is a new page, so it needs an overview.`);
      blocks.push({ text: `# ${literal(this.#wiki.redact(operation.name))}` });
    }
    const written: Cited[] = [];
    const overview = operation.overview && this.#cited(operation.overview);
    if (overview && this.#isNew(page, blocks, overview.text)) {
      const authorship = this.#draft.authorship(page);
      const earlier = blocks.findIndex(({ text }) => fingerprint(text) === authorship.overview);
      const heading = operation.type === "topic" ? "## Overview" : "## Role";
      if (earlier >= 0) blocks[earlier] = { text: overview.markdown };
      else blocks.splice(ensureSection(blocks, heading) + 1, 0, { text: overview.markdown });
      authorship.overview = fingerprint(overview.markdown);
      written.push(overview);
    }
    for (const given of operation.claims) {
      const claim = this.#cited(given);
      if (!this.#isNew(page, blocks, claim.text)) continue;
      if (given.contradicts) this.#dispute(page, blocks, given.contradicts, claim);
      else appendTo(blocks, detailsOf(blocks, claim.citations[0]), { text: `- ${claim.markdown}` });
      written.push(claim);
    }
    this.#write(page, blocks, written);
  }

  #dispute(page: string, blocks: Block[], quoted: string, claim: Cited): void {
    const at = only(page, blocks, quoted, "claim", ({ text }) => isProse(text) && !text.startsWith(">"));
    const disputed = blocks[at]?.text ?? "";
    const theirs = refsIn(disputed).flatMap((ref) => this.#resolve(ref) ?? []);
    const text = `> ⚠️ Conflict: ${claim.markdown} This contradicts the claim above${theirs.length > 0 ? cite(...theirs) : ""}.`;
    blocks.splice(at + 1, 0, { text });
    this.counts.conflicts++;
  }

  #settle(operation: Extract<Operation, { type: "settle" }>): void {
    const page = this.#existing(operation.page);
    const blocks = this.#draft.blocks(page);
    const claim = this.#cited(operation.claim);
    if (!this.#isNew(page, blocks, `Settled: ${claim.text}`)) return;
    const at = only(page, blocks, operation.conflict, "open conflict", ({ text }) => isConflict(text));
    const dispute = blocks[at]?.text.replace(/^.*?Conflict:\** */, "");
    blocks[at] = { text: `> Settled: ${claim.markdown}\n>\n> The conflict was: ${dispute}` };
    this.#write(page, blocks, [claim]);
  }

  #decide(operation: Extract<Operation, { type: "decision" }>): void {
    const page = this.#draft.find(DECISIONS) ?? DECISIONS;
    const blocks = this.#draft.blocks(page);
    if (blocks.length === 0) blocks.push({ text: "# Decisions" });
    const decision = this.#cited(operation.decision);
    const rationale = operation.rationale && this.#cited(operation.rationale);
    const [place] = decision.citations;
    const title = this.#wiki.redact(operation.title);
    const heading = decisionHeading(place.date, title);
    let at = findHeading(blocks, heading);
    const entry = at < 0 ? [] : blocks.slice(at, sectionEnd(blocks, at));
    if (!this.#isNew(page, entry, `Decision: ${decision.text}`, place.date)) return;
    if (at < 0) {
      // Before the others of its day, since the log is newest first.
      const first = blocks.findIndex(({ text }) => dateOfEntry(text));
      at = first < 0 ? blocks.length : first;
      blocks.splice(at, 0, { text: heading }, { text: sessionLine(place.source, place) });
    }
    const session = blocks.findIndex(({ text }, index) => index > at && text.startsWith("**Session:**"));
    const end = sectionEnd(blocks, at);
    blocks.splice(
      session < 0 ? end : Math.min(session, end),
      0,
      { text: `**Decision:** ${decision.markdown}` },
      ...(rationale ? [{ text: `**Rationale:** ${rationale.markdown}` }] : []),
    );
    if (operation.supersedes) {
      const isEarlier = ({ text }: Block) => text !== heading && (dateOfEntry(text) ?? "a") <= place.date;
      const old = only(page, blocks, operation.supersedes, "earlier decision", isEarlier);
      const mark = `**Superseded** by ${linkTo(page, page, title, anchorOf(heading))} of ${place.date}.${cite(place)}`;
      if (!blocks[old + 1]?.text.startsWith("**Superseded**")) blocks.splice(old + 1, 0, { text: mark });
    }
    this.#draft.write(page, blocks);
  }

  #pageOf({ type, name }: Extract<Operation, { name: string }>): string {
    const path = pathFor(type, this.#wiki.redact(name));
    const folder = path.slice(0, path.indexOf("/") + 1);
    const titled = this.#draft
      .pages()
      .find((each) => each.page.startsWith(folder) && wording(pageTitle(each)) === wording(name));
    return titled?.page ?? this.#draft.find(path) ?? path;
  }

  /** By its path or its title. */
  #existing(name: string): string {
    const page =
      this.#draft.find(name) ??
      this.#draft.pages().find((each) => wording(pageTitle(each)) === wording(name))?.page;
    if (page === undefined)
      throw new Problem(`There is no page ${JSON.stringify(name)}. Give its path or its title.`);
    return page;
  }

  #cited({ text: given, refs }: Claim): Cited {
    const found = refs.map((ref) => this.#resolve(ref));
    const missing = refs.filter((_, at) => !found[at]).map((ref) => JSON.stringify(ref));
    const [first, ...others] = found.flatMap((each) => (each ? this.#masked(each) : []));
    if (!first || missing.length > 0)
      throw new Problem(`The citation ${missing.join(", ")} does not resolve. Copy refs from the digest.`);
    const text = oneLine(this.#wiki.redact(given));
    return { text, markdown: literal(text) + cite(first, ...others), citations: [first, ...others] };
  }

  #masked(citation: Citation): Citation {
    const source = { ...citation.source, title: this.#wiki.redact(citation.source.title) };
    return { ...citation, label: this.#wiki.redact(citation.label), source };
  }

  /** A claim that was applied once is not new, even if a person has since edited or removed it. */
  #isNew(page: string, blocks: readonly Block[], text: string, scope = ""): boolean {
    const authorship = this.#draft.authorship(page);
    const hash = blockHash(scope + wording(text));
    const isKnown =
      authorship.applied?.includes(hash) || blocks.some((block) => wordingOf(block) === wording(text));
    if (!isKnown) authorship.applied = [...(authorship.applied ?? []), hash];
    this.counts[isKnown ? "known" : "added"]++;
    return !isKnown;
  }

  #write(page: string, blocks: Block[], claims: readonly Cited[]): void {
    for (const { source } of page === DECISIONS ? [] : claims.flatMap(({ citations }) => citations)) {
      const isListed = blocks.some(({ text }) => keysIn(text).some((key) => isSameSource(source, key)));
      if (!isListed) appendTo(blocks, ensureSection(blocks, "## Sessions"), { text: sourceLine(source) });
    }
    this.#draft.write(page, blocks);
  }
}

/** The position of a source's part of `## Details`, which is added in the order of dates if there is none. */
function detailsOf(blocks: Block[], { source }: Citation): number {
  const heading = detailHeading(source);
  const start = detailHeading({ ...source, title: "" });
  const found = blocks.findIndex(({ text }) => text === heading || text === start);
  if (found >= 0) return found;
  const details = ensureSection(blocks, "## Details");
  const [head = [], ...parts] = splitSections(blocks.slice(details + 1, sectionEnd(blocks, details)), 3);
  const later = parts.findIndex(
    ([first]) =>
      /^\d{4}-/.test(headingOf(first?.text ?? "")) && headingOf(first?.text ?? "").slice(0, 10) > source.date,
  );
  const at = details + 1 + head.length + parts.slice(0, later < 0 ? undefined : later).flat().length;
  blocks.splice(at, 0, { text: heading });
  return at;
}

/** The position of the one block that holds some words. */
function only(
  page: string,
  blocks: readonly Block[],
  words: string,
  noun: string,
  fits: (block: Block) => boolean,
): number {
  const sought = wording(plainText(words, isRef));
  const found = blocks.flatMap((block, at) => (fits(block) && wordingOf(block).includes(sought) ? at : []));
  const [first] = found;
  // The same quotation may stand in a page's overview and in its details.
  const exact = found.findLast(
    (at) => levelOf(blocks[at]?.text ?? "") === 0 && wordingOf(blocks[at] as Block).endsWith(sought),
  );
  if (first !== undefined && (found.length === 1 || exact !== undefined)) return exact ?? first;
  throw new Problem(
    first === undefined
      ? `No ${noun} of ${page} holds the words ${JSON.stringify(words)}. Quote it as the page has it.`
      : `More than one ${noun} of ${page} holds the words ${JSON.stringify(words)}. Quote more of it.`,
  );
}
