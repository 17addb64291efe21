import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { crc32 } from "node:zlib";
import { BacktrailError, defuseMarkers, RECALL_END, RECALL_START } from "@backtrail/schema";

/** Where the assets lie, seen from the CLI's bundle, from the built library and from this file. */
const ASSET_FOLDERS = ["./assets/", "../assets/", "../../../assets/"];
const MOST_PIXELS = 40e6;
const ZOOM = 1.5;
const PNG_HEADER_BYTES = 33;
/** A text chunk, by which a later run knows that it may replace the picture. */
export const PNG_SIGNATURE = "tEXtSoftware\0backtrail tree";

/** resvg can be set up only once in a process. */
let rasterizer: Promise<typeof import("@resvg/resvg-wasm")> | undefined;

export async function svgOf(dot: string): Promise<string> {
  const { Graphviz } = await import("@hpcc-js/wasm-graphviz");
  const svg = (await Graphviz.load()).layout(dot, "svg", "dot");
  const drawing = svg
    .slice(svg.indexOf("<svg"))
    .replaceAll(' font-family="DejaVu Sans"', ' font-family="DejaVu Sans,Verdana,sans-serif"');
  return `<!-- ${RECALL_START} -->\n${defuseMarkers(drawing)}<!-- ${RECALL_END} -->`;
}

export async function pngOf(svg: string): Promise<Uint8Array> {
  const font = assetNamed("DejaVuSans.ttf");
  if (!font)
    throw new BacktrailError("missing_asset", "The font for PNGs is missing. Install Backtrail again.");
  rasterizer ??= loadRasterizer();
  const { Resvg } = await rasterizer;
  const [, width = 1, height = 1] = /width="(\d+)pt" height="(\d+)pt"/.exec(svg)?.map(Number) ?? [];
  const zoom = Math.min(ZOOM, 0.75 * Math.sqrt(MOST_PIXELS / (width * height)));
  const renderer = new Resvg(svg, {
    fitTo: { mode: "zoom", value: zoom },
    font: { fontBuffers: [readFileSync(font)], defaultFontFamily: "DejaVu Sans" },
  });
  const image = renderer.render();
  try {
    return image.asPng();
  } finally {
    image.free();
    renderer.free();
  }
}

/** The pieces of a PNG, with {@link PNG_SIGNATURE} after its header. */
export function signed(png: Uint8Array): Uint8Array[] {
  const chunk = Buffer.from(`size${PNG_SIGNATURE}csum`);
  chunk.writeUInt32BE(PNG_SIGNATURE.length - "tEXt".length);
  chunk.writeUInt32BE(crc32(PNG_SIGNATURE), chunk.length - 4);
  return [png.subarray(0, PNG_HEADER_BYTES), chunk, png.subarray(PNG_HEADER_BYTES)];
}

async function loadRasterizer(): Promise<typeof import("@resvg/resvg-wasm")> {
  const resvg = await import("@resvg/resvg-wasm");
  const wasm =
    assetNamed("resvg.wasm") ?? createRequire(import.meta.url).resolve("@resvg/resvg-wasm/index_bg.wasm");
  await resvg.initWasm(readFileSync(wasm)).catch((error: Error) => {
    // The program that uses this library may have set it up for itself.
    if (!error.message.startsWith("Already initialized")) throw error;
  });
  return resvg;
}

function assetNamed(name: string): string | undefined {
  return ASSET_FOLDERS.map((folder) => fileURLToPath(new URL(folder + name, import.meta.url))).find(
    existsSync,
  );
}
