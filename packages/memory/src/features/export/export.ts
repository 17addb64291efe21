import { constants } from "node:buffer";
import { BUNDLE_FORMAT, bundleOf, redacted } from "@backtrail/archive/export";
import { createRedactor, type Redactor } from "@backtrail/redact";
import { BacktrailError, RECALL_END, RECALL_START } from "@backtrail/schema";
import { fileOf, formatOf, type OutputKind, writeOutput } from "../../core/output.js";
import { quotableResult } from "../../core/parts/text.js";
import { leaveTrail } from "../../core/trail.js";
import type { Workspace } from "../../core/workspace.js";
import { sessionNamed } from "../../read/sessions/resolve.js";
import { damageIn, streamsOf } from "../../read/streams.js";
import { documentOf, type SessionDocument } from "./document.js";
import { htmlOf } from "./html.js";
import { inheritedOf } from "./inherited.js";
import { markdownOf } from "./markdown.js";
import { EXPORT_FORMATS, type ExportOptions } from "./options.js";
import { exportOutlineOf } from "./outline.js";
import type { ExportResult } from "./schemas.js";

/** Recognises an earlier export. A file with text added at its end counts as the user's own. */
const EXPORT: OutputKind = {
  name: "export",
  isEarlier({ start, end }) {
    if (new RegExp(`^{\\s*(?:"type":"header",)?"format": ?"${BUNDLE_FORMAT}"`).test(start))
      return end.slice(-60).includes(`"${RECALL_END}"`);
    const isPage = start.startsWith(`<!doctype html>\n<!-- ${RECALL_START} -->`);
    const isMarkdown =
      start.startsWith(`<!-- ${RECALL_START} -->`) && /^.*\n#.*\n\n- \*\*Session:/.test(start);
    return (isPage || isMarkdown) && end.endsWith(`<!-- ${RECALL_END} -->`);
  },
};

export async function exportSession(
  workspace: Workspace,
  name: string,
  options: ExportOptions,
): Promise<ExportResult> {
  const format = formatOf(options, EXPORT_FORMATS);
  const file = fileOf(options);
  const isWhole = format === "json" || format === "jsonl";
  if (isWhole && (options.noThinking || options.noTools)) {
    const message = `A ${format} export is whole, so that it can be imported. To leave out thinking or tools, export md or html.`;
    throw new BacktrailError("invalid_argument", message);
  }
  const redactor = createRedactor(workspace.settings.config.redaction);
  const { document, ancestors, streams, isDamaged } = workspace.read((view) => {
    const session = sessionNamed(view, name ?? "");
    const document = documentOf(view, session);
    const [streams = [], ...ancestral] = (
      isWhole ? [session, ...view.snapshot.lineage.ancestorsOf(session)] : []
    ).map((each) => streamsOf(workspace, view, each));
    const inherited = inheritedOf(view, { session, document, streams }, ancestral.flat());
    return {
      document: masked(document, redactor),
      ancestors: [...new Set(inherited.map(({ descriptor }) => descriptor.sessionId))],
      streams: [...streams, ...inherited].map((stream) => redacted(stream, redactor)),
      isDamaged: view.parts.damaged.size > 0,
    };
  });

  const pieces = isWhole
    ? bundleOf(document, streams, format)
    : await (format === "md" ? markdownOf : htmlOf)(exportOutlineOf(document, options));
  const bytes = pieces.reduce((sum, piece) => sum + Buffer.byteLength(piece), 1);
  if (file === undefined && bytes > constants.MAX_STRING_LENGTH / 2)
    throw new BacktrailError("too_large", "This export is too large to print. Give an output file.");
  const output = file === undefined ? null : await writeOutput(file, [...pieces, "\n"], EXPORT, options);
  const { session } = document;
  const unreadable =
    isDamaged && !isWhole ? ["Parts of this session could not be read from the archive."] : [];
  const unlogged = leaveTrail(workspace, "export", session, { format, path: output, bytes });
  return {
    marker: RECALL_START,
    format,
    session,
    ancestors,
    warnings: [...damageIn(streams), ...unreadable, ...unlogged],
    content: output === null ? pieces.join("") : null,
    output,
    bytes,
  };
}

/** The archive was masked by the rules of its day, and may hold what today's would catch. */
function masked({ session, turns, agents }: SessionDocument, redactor: Redactor): SessionDocument {
  const mask = <Value>(value: Value): Value =>
    JSON.parse(redactor.redactJson(JSON.stringify(quotableResult(value))));
  return { session: mask(session), turns: turns.map(mask), agents: agents.map(mask) };
}
