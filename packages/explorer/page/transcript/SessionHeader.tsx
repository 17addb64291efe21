import type { Outline, SessionInfo } from "@backtrail/memory";
import { parseLocation } from "@backtrail/schema";
import { useMutation } from "@tanstack/react-query";
import { ChevronLeft, Download, GitFork, Link2, Play, Tag, X } from "lucide-react";
import { memo, useState } from "react";
import { call, isStatic } from "../api/client";
import { queryClient } from "../api/queries";
import { currentAddress, Link } from "../app/address";
import { ActionButton, copy } from "../kit/controls";
import { dayAndClock, providerName, titleOf } from "../kit/format";
import { Badge, Details, ProjectLabel } from "../kit/labels";
import { withCode } from "../kit/states";
import { permalink, refTo } from "./reading";

const FORMATS = { md: "Markdown", html: "HTML", json: "JSON", jsonl: "JSON Lines" } as const;

export const SessionHeader = memo(function SessionHeader({
  outline: { session, agentId, agents, location, origin },
}: {
  outline: Outline;
}) {
  const { sessionId } = session;
  const agent = agents.find((each) => each.agentId === agentId);
  function copyLink() {
    const { turn, ...address } = currentAddress();
    const hasMovedOn = turn !== undefined && Number(turn) !== parseLocation(location ?? "")?.turn;
    return copy(
      permalink(hasMovedOn ? { transcript: refTo(sessionId, { agentId, turn: Number(turn) }) } : address),
    );
  }
  return (
    <header className="session-header">
      {agentId !== null && (
        <Link to={{ transcript: origin ?? sessionId }}>
          <ChevronLeft />
          <span className="one-line">{titleOf(session)}</span>
        </Link>
      )}
      <h2>{agentId === null ? titleOf(session) : `Sub-agent: ${agent?.name ?? agentId}`}</h2>
      <Details>
        <ProjectLabel name={session.project} />
        {providerName(session.provider)}
        {session.model}
        {session.gitBranch}
        {dayAndClock(session.timestamp)}
        {session.state === "active" && <Badge tone="good">working</Badge>}
        {session.state === "archived" && <Badge>archived</Badge>}
        {!session.sourceExists && <Badge>only in the archive</Badge>}
      </Details>
      <div className="toolbar">
        <ActionButton icon={Link2} label="Copy link" done="Copied" run={copyLink} />
        <Resume sessionId={sessionId} />
        <Link to={{ view: "forks", of: sessionId }} className="button">
          <GitFork />
          Fork tree
        </Link>
        <Export sessionId={sessionId} />
        <Tags session={session} />
      </div>
    </header>
  );
});

function Resume({ sessionId }: { sessionId: string }) {
  // It compares the whole transcript with the archive, so it is not asked for before the click.
  const { data, mutateAsync } = useMutation({ mutationFn: () => call("resume", { ref: sessionId }) });
  const run = () => copy(mutateAsync().then(({ command }) => command));
  return (
    <>
      <ActionButton icon={Play} label="Copy resume command" done="Copied" run={run} />
      {data && data.warnings.length > 0 && <p className="quiet aside">{withCode(data.warnings.join(" "))}</p>}
    </>
  );
}

function Export({ sessionId }: { sessionId: string }) {
  const { mutate, error, isPending } = useMutation({
    async mutationFn(format: keyof typeof FORMATS) {
      const { content } = await call("export", { ref: sessionId, format });
      // As plain bytes, so that no browser shows an exported page under the Explorer's origin.
      const href = URL.createObjectURL(new Blob([content ?? ""], { type: "application/octet-stream" }));
      Object.assign(document.createElement("a"), { href, download: `${sessionId}.${format}` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    },
  });
  return (
    <>
      <button type="button" className="button export" popoverTarget="formats" disabled={isPending}>
        <Download />
        Export
      </button>
      <div id="formats" popover="auto">
        {Object.entries(FORMATS).map(([format, label]) => (
          <button
            key={format}
            type="button"
            className="entry"
            popoverTarget="formats"
            onClick={() => mutate(format as keyof typeof FORMATS)}
          >
            {label}
          </button>
        ))}
      </div>
      <Problem error={error} />
    </>
  );
}

function Tags({ session: { sessionId, tags } }: { session: SessionInfo }) {
  const [draft, setDraft] = useState("");
  const { mutate, error } = useMutation({
    mutationFn: (change: { tag: string; remove?: boolean }) =>
      call("tag", { ref: sessionId, ...change }, { method: "POST" }),
    onSuccess: () => queryClient.invalidateQueries(),
  });
  return (
    <>
      {tags.map((tag) => (
        <button
          key={tag}
          type="button"
          className="pill"
          aria-label={`Remove the tag ${tag}`}
          onClick={() => mutate({ tag, remove: true })}
        >
          {tag}
          <X />
        </button>
      ))}
      {!isStatic && (
        <label className="field">
          <Tag />
          <input
            aria-label="Add a tag"
            placeholder="Add a tag"
            enterKeyHint="done"
            value={draft}
            onChange={(event) => setDraft(event.target.value)}
            onKeyDown={({ key, nativeEvent }) => {
              if (key === "Enter" && draft.trim() && !nativeEvent.isComposing)
                mutate({ tag: draft.trim() }, { onSuccess: () => setDraft("") });
            }}
          />
        </label>
      )}
      <Problem error={error} />
    </>
  );
}

function Problem({ error }: { error: Error | null }) {
  return (
    error && (
      <p role="alert" className="problem aside">
        {withCode(error.message)}
      </p>
    )
  );
}
