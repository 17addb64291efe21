import { useEffect } from "react";
import { useApi } from "../api/queries";
import { change, joinList } from "../app/address";
import { Failure, Loading } from "../kit/states";

/** Redirects to a project's latest transcript, or to its events if it has none. The back button skips this step. */
export function LatestSession({ project }: { project: string }) {
  const { data, error, isFetching, refetch } = useApi("sessions", { project: [project], limit: 1 });
  useEffect(() => {
    if (!data || isFetching) return;
    const to = data[0]
      ? { transcript: data[0].sessionId }
      : { view: "chronological", fp: joinList([project]) };
    change({ view: undefined, of: undefined, ...to }, { replace: true });
  }, [data, isFetching, project]);
  return error ? <Failure error={error} retry={refetch} /> : <Loading />;
}
