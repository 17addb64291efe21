import { queryOptions, useQuery } from "@tanstack/react-query";
import { KeyRound } from "lucide-react";
import { type ComponentType, useEffect, useMemo, useRef } from "react";
import { queryClient, useStatus } from "../api/queries";
import { ApiError } from "../api/request";
import { Boundary } from "../kit/Boundary";
import { Failure, Loading, State, withCode } from "../kit/states";
import { SearchView } from "../search/SearchView";
import { type Address, useAddress } from "./address";
import { useKeptFocus } from "./focus";
import { Header, type Section } from "./Header";
import { StatusBanner } from "./StatusBanner";
import "./app.css";

/** Not React's `lazy`, which holds a view back for 300 ms once its placeholder has shown. */
const VIEWS: Record<Section | "transcript", () => Promise<{ default: ComponentType }>> = {
  search: async () => ({ default: SearchView }),
  transcript: () => import("../transcript/TranscriptView"),
  timeline: () => import("../timeline/TimelineView"),
  graphs: () => import("../graphs/GraphsView"),
  wiki: () => import("../wiki/WikiView"),
  overview: () => import("../overview/OverviewView"),
  project: () => import("../project/ProjectView"),
};
const PRELOAD_AFTER_MS = 1000;

const scriptOf = (name: keyof typeof VIEWS) =>
  queryOptions({
    queryKey: ["script", name],
    queryFn: async () => (await VIEWS[name]()).default,
    initialData: name === "search" ? () => SearchView : undefined,
    staleTime: "static",
    gcTime: Infinity,
  });

const failed = (error: Error) => <Failure error={error} retry={() => location.reload()} />;

function viewOf({ transcript, view = "" }: Address): keyof typeof VIEWS {
  if (transcript) return "transcript";
  if (["chronological", "sessions", "concurrent"].includes(view)) return "timeline";
  if (["projects", "maneuvers", "causes", "forks"].includes(view)) return "graphs";
  return view === "wiki" || view === "overview" || view === "project" ? view : "search";
}

export function App() {
  const address = useAddress();
  const status = useStatus();
  const name = viewOf(address);
  const { data: View, error } = useQuery(scriptOf(name));
  // Reusing the element keeps a change of status from rendering the view again.
  const view = useMemo(() => View && <View />, [View]);
  const main = useRef<HTMLElement>(null);

  useEffect(() => {
    // Nearly every visit opens a transcript, so its script is loaded early, but only after the first view has shown.
    const timer = setTimeout(() => queryClient.prefetchQuery(scriptOf("transcript")), PRELOAD_AFTER_MS);
    return () => clearTimeout(timer);
  }, []);
  useKeptFocus(main);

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
            <Boundary key={name} fallback={failed}>
              {view ?? (error ? failed(error) : <Loading />)}
            </Boundary>
          </>
        )}
      </main>
    </>
  );
}
