import { encodingOf } from "../files/decode.js";

const MAX_LINE_BYTES = 64 * 1024 * 1024;

/** A line that is not blank. */
export interface JsonLine {
  /** Counted from 1. */
  number: number;
  /** Undefined when the line is not JSON, or is over 64 MB. */
  value: unknown;
}

/**
 * Parses a stream of JSON lines, and yields those that each chunk completes. It takes a byte order mark, CRLF
 * and a last line without a newline, and never holds a line that is too long.
 */
export async function* readJsonLines(
  chunks: AsyncIterable<Uint8Array | string> | Iterable<Uint8Array | string>,
): AsyncGenerator<JsonLine[]> {
  let pieces: Uint8Array[] = [];
  let length = 0;
  let number = 0;
  const add = (piece: Uint8Array) => {
    length += piece.length;
    if (length > MAX_LINE_BYTES) pieces = [];
    else pieces.push(piece);
  };
  const take = (): JsonLine[] => {
    const line = length > MAX_LINE_BYTES ? null : Buffer.concat(pieces).toString().trim();
    pieces = [];
    length = 0;
    number++;
    return line === "" ? [] : [{ number, value: parse(line) }];
  };
  for await (const chunk of inUtf8(chunks)) {
    const lines: JsonLine[] = [];
    let start = 0;
    for (let end = chunk.indexOf(0x0a); end >= 0; end = chunk.indexOf(0x0a, start)) {
      add(chunk.subarray(start, end));
      lines.push(...take());
      start = end + 1;
    }
    add(chunk.subarray(start));
    yield lines;
  }
  yield take();
}

async function* inUtf8(chunks: Parameters<typeof readJsonLines>[0]): AsyncGenerator<Uint8Array> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for await (const chunk of chunks) {
    if (typeof chunk === "string") yield Buffer.from(chunk);
    else {
      decoder ??= new TextDecoder(encodingOf(chunk));
      yield Buffer.from(decoder.decode(chunk, { stream: true }));
    }
  }
}

function parse(line: string | null): unknown {
  try {
    return line === null ? undefined : JSON.parse(line);
  } catch {
    return undefined;
  }
}
