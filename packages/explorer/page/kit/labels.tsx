import { Children, type ReactNode } from "react";

const COLOURS = 8;

const given = new Map<string, number>();

/** A name keeps its colour in every view. Two share one only when all are taken. */
export function colourOf(name: string): string {
  if (!given.has(name)) {
    let hash = 7;
    for (const letter of name) hash = (hash * 131 + (letter.codePointAt(0) ?? 0)) % 65_521;
    const taken = new Set(given.values());
    while (taken.size < COLOURS && taken.has(hash % COLOURS)) hash++;
    given.set(name, hash % COLOURS);
  }
  return `var(--series-${given.get(name)})`;
}

export function Project({ name }: { name: string }) {
  return (
    <span className="project">
      <i style={{ background: colourOf(name) }} />
      {name || "no project"}
    </span>
  );
}

/** Small facts on one line. Those that are absent leave no gap. */
export function Details({ children }: { children: ReactNode }) {
  return (
    <span className="details">
      {Children.map(children, (child) => (child ? <span>{child}</span> : null))}
    </span>
  );
}

export function Badge({ tone, children }: { tone?: "good" | "warn" | "bad"; children: ReactNode }) {
  return (
    <span className="badge" data-tone={tone}>
      {children}
    </span>
  );
}

/** Names the browser's tab, and the view for a screen reader. */
export function Title({ children }: { children: string }) {
  return (
    <>
      <title>{`${children} · Backtrail`}</title>
      <h1 className="unseen">{children}</h1>
    </>
  );
}
