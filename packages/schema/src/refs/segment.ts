/** Percent-encodes whatever a URL or a shell would treat specially. */
export function encodeSegment(id: string): string {
  return encodeURIComponent(id.toWellFormed()).replace(/[!'()*~]/g, percentEncode);
}

/** The escape of one printable ASCII character. */
export function percentEncode(character: string): string {
  return `%${character.charCodeAt(0).toString(16).toUpperCase()}`;
}

/** The id in a segment, or null when it is missing, empty or badly encoded. */
export function decodeSegment(segment: string | undefined): string | null {
  try {
    return segment ? decodeURIComponent(segment) : null;
  } catch {
    return null;
  }
}
