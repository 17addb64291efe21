import type { UseQueryResult } from "@tanstack/react-query";
import { Hourglass, type LucideIcon, TriangleAlert } from "lucide-react";
import { createElement, Fragment, type ReactNode } from "react";
import { useIsIndexing } from "../api/queries";
import { ApiError } from "../api/request";
import { type Address, change, currentAddress } from "../app/address";

interface StateProps {
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
}

/** What stands where a view has nothing to show. */
export function State({ icon: Icon, title, children }: StateProps) {
  return (
    <div className="state">
      <Icon />
      <h2>{title}</h2>
      <div>{children}</div>
    </div>
  );
}

/** As `State`, unless the first index may still bring something. */
export function Empty(props: StateProps) {
  return useIsIndexing() ? (
    <State icon={Hourglass} title="Reading your history">
      The newest sessions come first. This view fills as they arrive.
    </State>
  ) : (
    <State {...props} />
  );
}

/** @param reset - The change of address that takes out the view's filters, in case one of them is at fault. */
export function Failure({ error, retry, reset = {} }: { error: Error; retry(): void; reset?: Address }) {
  const isRefused = error instanceof ApiError && /^invalid_argument$|^ambiguous_|not_found$/.test(error.code);
  const mayReset = isRefused && Object.keys(reset).some((key) => currentAddress()[key]);
  const isMissing = error instanceof ApiError && error.code.endsWith("not_found");
  const Shown = isMissing ? Empty : State;
  return (
    <div role="alert">
      <Shown icon={TriangleAlert} title={isMissing ? "Not found" : "This could not be loaded"}>
        <p>{withCode(error.message)}</p>
        <button type="button" className="button" onClick={mayReset ? () => change(reset) : retry}>
          {mayReset ? "Clear filters" : "Try again"}
        </button>
      </Shown>
    </div>
  );
}

/** @param note - Why this may take long. It shows only if it does. */
export function Loading({ note }: { note?: string }) {
  return (
    <div className="loading" role="status" aria-label="Loading">
      <i />
      <i />
      <i />
      {note && <p className="quiet">{note}</p>}
    </div>
  );
}

/** The answer to a query, or else its failure or a placeholder. */
export function Loaded<Value>({
  query,
  note,
  reset,
  children,
}: {
  query: UseQueryResult<Value>;
  note?: string;
  reset?: Address;
  children(value: Value): ReactNode;
}) {
  if (query.data !== undefined) return children(query.data);
  return query.error ? (
    <Failure error={query.error} retry={query.refetch} reset={reset} />
  ) : (
    <Loading note={note} />
  );
}

/** The library's messages put commands in backticks. */
export function withCode(message: string): ReactNode {
  const pieces = message
    .split(/`([^`]+)`/)
    .map((text, at) => (at % 2 ? createElement("code", null, text) : text));
  return createElement(Fragment, null, ...pieces);
}
