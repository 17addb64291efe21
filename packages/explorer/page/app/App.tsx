import { KeyRound } from "lucide-react";
import { type ComponentType, createElement, lazy, Suspense, useEffect, useMemo, useRef } from "react";
import { useStatus } from "../api/queries";
import { ApiError } from "../api/request";
import { Boundary } from "../kit/Boundary";
import { Failure, Loading, State, withCode } from "../kit/states";
import { SearchView } from "../search/SearchView";
import { type Address, useAddress } from "./address";
import { Header, type Section } from "./Header";
import { StatusBanner } from "./StatusBanner";
import "./app.css";

const loadTranscript = () => import("../transcript/TranscriptView");

const VIEWS: Record<Section | "transcript", ComponentType> = {
  search: SearchView,
  transcript: lazy(loadTranscript),
  timeline: lazy(() => import("../timeline/TimelineView")),
  graphs: lazy(() => import("../graphs/GraphsView")),
  wiki: lazy(() => import("../wiki/WikiView")),
  overview: lazy(() => import("../overview/OverviewView")),
};

function viewOf({ transcript, view = "" }: Address): keyof typeof VIEWS {
  if (transcript) return "transcript";
  if (["chronological", "sessions", "concurrent"].includes(view)) return "timeline";
  if (["projects", "maneuvers", "causes", "forks"].includes(view)) return "graphs";
  return view === "wiki" || view === "overview" ? view : "search";
}

export function App() {
  const address = useAddress();
  const status = useStatus();
  const name = viewOf(address);
  // The same element, so that a change of status renders nothing in it.
  const view = useMemo(() => createElement(VIEWS[name]), [name]);
  const main = useRef<HTMLElement>(null);

  // Nearly every visit leads there. A failure shows when it does.
  useEffect(() => void loadTranscript().catch(() => {}), []);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the link that had the focus went with the last view.
  useEffect(() => {
    if (document.activeElement === document.body) main.current?.focus({ preventScroll: true });
  }, [name]);

  const isLocked = status.error instanceof ApiError && status.error.code === "unauthorized";
  return (
    <>
      <button type="button" className="skip button" onClick={() => main.current?.focus()}>
        Skip to content
      </button>
      <Header section={name} isLive={status.isSuccess} />
      <main ref={main} tabIndex={-1}>
        {isLocked ? (
          <State icon={KeyRound} title="This page needs its token">
            {withCode(status.error?.message ?? "")}
          </State>
        ) : (
          <>
            <StatusBanner status={status.data} error={status.error} />
            <Boundary
              key={name}
              fallback={(error) => <Failure error={error} retry={() => location.reload()} />}
            >
              <Suspense fallback={<Loading />}>{view}</Suspense>
            </Boundary>
          </>
        )}
      </main>
    </>
  );
}
