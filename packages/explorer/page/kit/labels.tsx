import { Children, type ReactNode } from "react";
import { stored } from "../app/storage";

const COLOURS = 8;

/** The colours that are in use, keyed by a hash of the name, so that no name is stored in the browser. */
const taken = new URLSearchParams(stored.get("colours") ?? "");

/** A name keeps its colour in every view and visit. Two share one only when all are taken. */
export function colourOf(name: string): string {
  let hash = 7;
  for (const letter of name) hash = (hash * 131 + (letter.codePointAt(0) ?? 0)) % 65_521;
  const colourAt = (step: number) => `${(hash + step) % COLOURS}`;
  if (!taken.has(`${hash}`) && taken.size < COLOURS) {
    let step = 0;
    while ([...taken.values()].includes(colourAt(step))) step++;
    taken.set(`${hash}`, colourAt(step));
    stored.set("colours", `${taken}`);
  }
  return `var(--series-${taken.get(`${hash}`) ?? colourAt(0)})`;
}

export function ProjectLabel({ name }: { name: string }) {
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
