import { Keyboard, Moon, Sun } from "lucide-react";
import { useLayoutEffect, useRef, useState } from "react";
import { isStatic } from "../api/client";
import { moveFocus, useKeys } from "../kit/keys";
import { keptPeriod } from "../kit/period";
import { type Address, go, Link, useAddress } from "./address";
import logo from "./logo.svg";
import { stored } from "./storage";

const SECTIONS = {
  search: { label: "Search", to: {} },
  timeline: { label: "Timeline", to: { view: "chronological" } },
  graphs: { label: "Graphs", to: { view: "projects" } },
  wiki: { label: "Wiki", to: { view: "wiki" } },
  overview: { label: "Overview", to: { view: "overview" } },
  project: { label: "Project", to: { view: "project" } },
} satisfies Record<string, { label: string; to: Address }>;
export type Section = keyof typeof SECTIONS;
/** The chosen period goes along from one of these to the other. */
const DATED: readonly string[] = ["search", "timeline"] satisfies Section[];

const KEYS = [
  ["/", "Search, or find in the open session"],
  ["j k", "Next and previous result, row or turn"],
  ["Enter", "Open it; in the find box, go to the next match"],
  ["→", "Take the first suggestion"],
  ["1 2 3 4 5 6", "Search, Timeline, Graphs, Wiki, Overview, Project"],
  ["Esc", "Leave a text box"],
  ["?", "Show these keys"],
] as const;

export function Header({ section, isLive }: { section: string; isLive: boolean }) {
  const help = useRef<HTMLDialogElement>(null);
  const address = useAddress();
  const sections = Object.entries(SECTIONS).map(([name, { label, to }]) => ({
    name,
    label,
    to:
      DATED.includes(name) && DATED.includes(section) && name !== section
        ? { ...to, ...keptPeriod(address) }
        : to,
  }));
  useKeys({
    ...Object.fromEntries(sections.map(({ to }, position) => [position + 1, () => go(to)])),
    "/": focusSearch,
    "?": () => help.current?.showModal(),
    j: () => moveFocus(1),
    k: () => moveFocus(-1),
  });
  return (
    <header className="top">
      <Link to={{}} className="brand" aria-label="Backtrail">
        <img src={logo} alt="" width={22} height={22} />
        <span>Backtrail</span>
      </Link>
      <nav aria-label="Views">
        {sections.map(({ name, label, to }) => (
          <Link key={name} to={to} aria-current={name === section ? "page" : undefined}>
            {label}
          </Link>
        ))}
      </nav>
      <span className="connection wide-only" data-live={isLive && !isStatic}>
        {isStatic ? "Demo history" : isLive ? "Connected" : "Not connected"}
      </span>
      <button
        type="button"
        className="icon wide-only"
        aria-label="Keys"
        title="Keys"
        onClick={() => help.current?.showModal()}
      >
        <Keyboard />
      </button>
      <ThemeSwitch />
      <dialog ref={help} aria-labelledby="keys-title">
        <h2 id="keys-title">Keys</h2>
        <dl className="facts">
          {KEYS.map(([keys, meaning]) => (
            <div key={keys}>
              <dt>
                {keys.split(" ").map((key) => (
                  <kbd key={key}>{key}</kbd>
                ))}
              </dt>
              <dd>{meaning}</dd>
            </div>
          ))}
        </dl>
        <button type="button" className="button" onClick={() => help.current?.close()}>
          Close
        </button>
      </dialog>
    </header>
  );
}

function focusSearch(): void {
  const box = document.querySelector<HTMLInputElement>("main input[type=search]");
  if (!box) go({});
  box?.focus();
  box?.select();
}

function ThemeSwitch() {
  const [chosen, setChosen] = useState(stored.get("theme"));
  useLayoutEffect(() => {
    if (chosen) document.documentElement.dataset.theme = chosen;
  }, [chosen]);
  const isDark = chosen ? chosen === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  const other = isDark ? "light" : "dark";
  const choose = () => {
    stored.set("theme", other);
    setChosen(other);
  };
  return (
    <button
      type="button"
      className="icon"
      aria-label={`Use the ${other} theme`}
      title={`Use the ${other} theme`}
      onClick={choose}
    >
      {isDark ? <Sun /> : <Moon />}
    </button>
  );
}
