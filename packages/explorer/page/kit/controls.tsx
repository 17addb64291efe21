import { Check, type LucideIcon } from "lucide-react";
import { useEffect, useState } from "react";
import { type Address, Link } from "../app/address";

/** Links to the sibling views of a section. */
export function Tabs({
  label,
  tabs,
}: {
  label: string;
  tabs: { label: string; to: Address; isCurrent: boolean }[];
}) {
  return (
    <nav className="tabs" aria-label={label}>
      {tabs.map((tab) => (
        <Link key={tab.label} to={tab.to} aria-current={tab.isCurrent ? "page" : undefined}>
          {tab.label}
        </Link>
      ))}
    </nav>
  );
}

interface SelectProps {
  label: string;
  value: string | undefined;
  /** Each a value and its label. The empty value is the default. */
  options: readonly (readonly [string, string])[];
  onChange(value: string): void;
}

export function Select({ label, value = "", options, onChange }: SelectProps) {
  const known = options.some(([each]) => each === value) ? options : [...options, [value, value]];
  return (
    <select aria-label={label} value={value} onChange={(event) => onChange(event.target.value)}>
      {known.map(([each, text]) => (
        <option key={each} value={each}>
          {text}
        </option>
      ))}
    </select>
  );
}

interface ActionProps {
  icon: LucideIcon;
  label: string;
  /** What it says for a moment when it has worked. */
  done: string;
  run(): Promise<unknown>;
  isIconOnly?: boolean;
}

const DONE_MS = 1800;

/** A button whose work leaves no trace on the page, such as copying, and so says how it went. */
export function ActionButton({ icon: Icon, label, done, run, isIconOnly = false }: ActionProps) {
  const [outcome, setOutcome] = useState<"done" | Error>();
  useEffect(() => {
    if (outcome !== "done") return;
    const timer = setTimeout(setOutcome, DONE_MS, undefined);
    return () => clearTimeout(timer);
  }, [outcome]);
  return (
    <>
      <button
        type="button"
        className={isIconOnly ? "icon" : "button"}
        title={isIconOnly ? label : undefined}
        onClick={() => run().then(() => setOutcome("done"), setOutcome)}
      >
        {outcome === "done" ? <Check /> : <Icon />}
        <span className={isIconOnly ? "unseen" : undefined}>{label}</span>
      </button>
      <span role="status" className={outcome instanceof Error ? "problem" : "unseen"}>
        {outcome === "done" ? done : outcome?.message}
      </span>
    </>
  );
}

/** Safari lends the clipboard only during a click, so text that is still on its way is handed over as a promise. */
export async function copy(text: string | Promise<string>): Promise<void> {
  try {
    const blob = Promise.resolve(text).then((arrived) => new Blob([arrived], { type: "text/plain" }));
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
  } catch {
    throw new Error(`The browser refused the clipboard. Copy this by hand: ${await text}`);
  }
}
