import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CONCEPTS, wordTable } from "./concepts.js";

// Just enough Protocol Buffers for onnx.proto, whose field numbers these calls spell out.
const varint = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...varint(value >>> 7)]);
const number = (field, value) => Buffer.from([...varint(field << 3), ...varint(value)]);
function nested(field, ...parts) {
  const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
  return Buffer.concat([Buffer.from([...varint((field << 3) | 2), ...varint(body.length)]), body]);
}

const FLOAT = 1;
const INT64 = 7;

function valueInfo(field, name, type, shape) {
  const dims = shape.map((size) => nested(1, typeof size === "string" ? nested(2, size) : number(1, size)));
  return nested(field, nested(1, name), nested(2, nested(1, number(1, type), nested(2, ...dims))));
}

/** Writes a model's folder as Transformers.js reads it. The model looks each word up in a table. */
export function writeTinyOnnxModel(folder: string, { concepts = CONCEPTS, contextLength = 32 } = {}) {
  const { words, dimensions, weights } = wordTable(concepts);
  const graph = nested(
    7,
    nested(
      1,
      nested(1, "table"),
      nested(1, "input_ids"),
      nested(2, "last_hidden_state"),
      nested(4, "Gather"),
    ),
    nested(2, "tiny"),
    nested(
      5,
      number(1, words.length),
      number(1, dimensions),
      number(2, FLOAT),
      nested(8, "table"),
      nested(9, weights.buffer),
    ),
    valueInfo(11, "input_ids", INT64, ["batch", "tokens"]),
    valueInfo(11, "attention_mask", INT64, ["batch", "tokens"]),
    valueInfo(12, "last_hidden_state", FLOAT, ["batch", "tokens", dimensions]),
  );
  const vocab = Object.fromEntries(words.map((word, id) => [word, id]));
  const files = {
    "config.json": { model_type: "bert", hidden_size: dimensions },
    "tokenizer_config.json": {
      tokenizer_class: "BertTokenizer",
      model_max_length: contextLength,
      pad_token: "[PAD]",
      unk_token: "[UNK]",
    },
    "tokenizer.json": {
      added_tokens: [],
      normalizer: { type: "BertNormalizer", lowercase: true },
      pre_tokenizer: { type: "BertPreTokenizer" },
      post_processor: {
        type: "BertProcessing",
        cls: ["[CLS]", vocab["[CLS]"]],
        sep: ["[SEP]", vocab["[SEP]"]],
      },
      decoder: { type: "WordPiece", prefix: "##" },
      model: { type: "WordPiece", unk_token: "[UNK]", continuing_subword_prefix: "##", vocab },
    },
  };
  mkdirSync(join(folder, "onnx"), { recursive: true });
  writeFileSync(
    join(folder, "onnx", "model.onnx"),
    Buffer.concat([number(1, 8), graph, nested(8, number(2, 13))]),
  );
  for (const [name, value] of Object.entries(files)) writeFileSync(join(folder, name), JSON.stringify(value));
  return { dimensions };
}
