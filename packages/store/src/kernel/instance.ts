import { freeAddresses } from "@backtrail/schema/files";

/** The kernel's functions, and the memory that they work on. */
export interface Instance<Exports> {
  kernel: Exports;
  /** The memory, grown to `bytes` if it can be. Earlier views of it stay valid. */
  bufferOf(bytes: number): SharedArrayBuffer;
}

// Node's types leave WebAssembly to the DOM's.
declare const WebAssembly: {
  Module: new (binary: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: unknown };
  Memory: new (limits: {
    initial: number;
    maximum: number;
    shared: true;
  }) => { buffer: SharedArrayBuffer; grow(pages: number): number };
};

const PAGE_BYTES = 2 ** 16;
const MOST_PAGES = 32_767;
/** The script's memory cannot grow, but pages that are never touched cost only addresses. */
const SCRIPT_BYTES = 2 ** 28;

const compiled = new Map<string, object>();

/**
 * Starts a module of the kernel in WebAssembly, or else the same code in JavaScript. Node reserves 10 GB of addresses for any
 * WebAssembly memory, which `ulimit -v` may refuse, and has no WebAssembly at all under `--jitless`.
 */
export function instantiate<Exports>(binary: string, script: string, host: object): Instance<Exports> {
  try {
    return inWebAssembly(binary, host);
  } catch {
    const buffer = new SharedArrayBuffer(SCRIPT_BYTES);
    const kernel = new Function("imports", script)({ env: { memory: { buffer } }, host });
    return { kernel, bufferOf: () => buffer };
  }
}

function inWebAssembly<Exports>(binary: string, host: object): Instance<Exports> {
  // All of the maximum is reserved at once, and the rest of the process needs addresses too.
  const maximum = Math.min(MOST_PAGES, Math.floor(freeAddresses() / 4 / PAGE_BYTES));
  const memory = new WebAssembly.Memory({ initial: 256, maximum, shared: true });
  const module = compiled.get(binary) ?? new WebAssembly.Module(Buffer.from(binary, "base64"));
  compiled.set(binary, module);
  return {
    kernel: new WebAssembly.Instance(module, { env: { memory }, host }).exports as Exports,
    bufferOf(bytes) {
      const pages = memory.buffer.byteLength / PAGE_BYTES;
      const needed = Math.ceil(bytes / PAGE_BYTES);
      try {
        if (needed > pages) memory.grow(Math.max(needed, Math.min(pages * 2, maximum)) - pages);
      } catch {
        // The caller sees that it is too short.
      }
      return memory.buffer;
    },
  };
}
