import { useState } from "react";
import { type Address, change } from "../app/address";
import { Select } from "./controls";
import { dayAfter, localDay, NO_PERIOD, periodIn, spanIn, timeText } from "./period";

const AGES = [
  ["", "All time"],
  ["1d", "Past day"],
  ["7d", "Past week"],
  ["1mo", "Past month"],
  ["1y", "Past year"],
] as const;
const DATES = "dates";

interface Props {
  address: Address;
  /** The parameter that a preset goes to. */
  name?: string;
  presets?: readonly (readonly [string, string])[];
}

/** Narrows a view to a preset period, or to any range of days. */
export function PeriodSelect({ address, name = "since", presets = AGES }: Props) {
  const [wantsDates, setWantsDates] = useState(false);
  const { since, before } = periodIn(address);
  const isPreset = !before && (!since || presets.some(([value]) => value === since));
  const showsDates = wantsDates || !isPreset;
  const { start, end } = spanIn(address);
  const choose = (period: Address) => change({ ...NO_PERIOD, limit: undefined, ...period });
  function chooseDates(dates: Address) {
    setWantsDates(true);
    choose({ since: timeText(start), before: timeText(end), ...dates });
  }
  return (
    <>
      <Select
        label="Period"
        value={showsDates ? DATES : address[name]}
        options={[...presets, [DATES, "Between dates"]]}
        onChange={(value) => {
          setWantsDates(value === DATES);
          if (value !== DATES) choose({ [name]: value });
        }}
      />
      {showsDates && (
        <>
          <DayField label="From" time={start} onChange={(day) => chooseDates({ since: day })} />
          <DayField label="To" time={end - 1} onChange={(day) => chooseDates({ before: dayAfter(day) })} />
        </>
      )}
    </>
  );
}

function DayField({ label, time, onChange }: { label: string; time: number; onChange(day: string): void }) {
  // A year that is being typed passes through 0002 and 0020, which must stay in the box and out of the address.
  const [draft, setDraft] = useState<string>();
  return (
    <label className="field">
      <span>{label}</span>
      <input
        type="date"
        min="1970-01-01"
        max="9999-12-30"
        value={draft ?? (Number.isFinite(time) ? localDay(time) : "")}
        onChange={({ target: { value, validity } }) => {
          setDraft(validity.valid ? undefined : value);
          if (validity.valid) onChange(value);
        }}
        onBlur={() => setDraft(undefined)}
      />
    </label>
  );
}
