import { useApi } from "../api/queries";

export function Images({ at }: { at: string }) {
  const { data, error } = useApi("images", { ref: at });
  if (error) return <p className="problem">{error.message}</p>;
  return data?.images.map(({ mediaType, data: encoded }, position) => (
    <img
      key={encoded}
      className="attached"
      src={`data:${mediaType};base64,${encoded}`}
      alt={`Attachment ${position + 1}`}
    />
  ));
}
