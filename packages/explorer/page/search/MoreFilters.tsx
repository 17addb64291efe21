import { useState } from "react";
import { type Address, change } from "../app/address";
import { Select } from "../kit/controls";
import { CHOICES, FIELDS } from "./facets";

/** The filters whose values are typed or chosen, since no facet counts them. */
export function MoreFilters({ address }: { address: Address }) {
  const [isOpen, setOpen] = useState(false);
  const inUse = [...FIELDS, ...CHOICES].filter(({ key }) => address[key]).length;
  const set = (key: string, value: string) => {
    if (value !== (address[key] ?? "")) change({ [key]: value, limit: undefined });
  };
  return (
    <details
      className="more-filters"
      open={isOpen || inUse > 0}
      onToggle={(event) => setOpen(event.currentTarget.open)}
    >
      <summary className="caption">More filters</summary>
      {FIELDS.map(({ key, label }) => (
        <TypedFilter key={key} label={label} value={address[key] ?? ""} commit={(value) => set(key, value)} />
      ))}
      {CHOICES.map(({ key, label, options }) => (
        <Select
          key={key}
          label={label}
          value={address[key]}
          options={options}
          onChange={(value) => set(key, value)}
        />
      ))}
    </details>
  );
}

interface TypedProps {
  label: string;
  value: string;
  commit(value: string): void;
}

/** It waits for Enter or for the focus to leave, since half a name matches nothing or is refused. */
function TypedFilter({ label, value, commit }: TypedProps) {
  const [draft, setDraft] = useState<string>();
  function finish() {
    if (draft !== undefined) commit(draft.trim());
    setDraft(undefined);
  }
  return (
    <label className="field">
      <span>{label}</span>
      <input
        value={draft ?? value}
        autoComplete="off"
        spellCheck={false}
        onChange={(event) => setDraft(event.target.value)}
        onKeyDown={(event) => event.key === "Enter" && finish()}
        onBlur={finish}
      />
    </label>
  );
}
