import type { ResultOf } from "../api/routes";
import { bytes, counted } from "../kit/format";
import { withCode } from "../kit/states";

export function StatusBanner({ status, error }: { status?: ResultOf<"status">; error: Error | null }) {
  const failure = error?.message ?? (status?.error && `New history cannot be indexed. ${status.error}`);
  if (failure) {
    return (
      <p className="banner failed" role="alert">
        {withCode(failure)}
      </p>
    );
  }
  if (status?.progress) {
    const { done, total } = status.progress;
    return (
      <p className="banner">
        <progress value={done} max={total} aria-label="Indexing" />
        <span>
          Indexing, newest first: {bytes(done)} of {bytes(total)}. You can search meanwhile.
        </span>
      </p>
    );
  }
  if (!status?.warnings.length) return null;
  return (
    <details className="banner">
      <summary>{counted(status.warnings.length, "warning")} from indexing</summary>
      {[...new Set(status.warnings)].map((warning) => (
        <p key={warning}>{withCode(warning)}</p>
      ))}
    </details>
  );
}
