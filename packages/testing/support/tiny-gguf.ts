import { wordTable } from "./concepts.js";

const ALIGNMENT = 32;
const Type = { uint32: 4, int32: 5, float32: 6, bool: 7, string: 8, array: 9 };

const bytesOf = (array) => Buffer.from(array.buffer);
const u32 = (value) => bytesOf(Uint32Array.of(value));
const u64 = (value) => bytesOf(BigUint64Array.of(BigInt(value)));
const text = (value) => Buffer.concat([u64(Buffer.byteLength(value)), Buffer.from(value)]);
const padded = (bytes) => Buffer.concat([bytes], Math.ceil(bytes.length / ALIGNMENT) * ALIGNMENT);
const list = (type, items) => [Type.array, u32(type), u64(items.length), ...items];

/** A one-layer BERT in GGUF version 3. Its attention and feed-forward weights are zero, so it averages its words. */
export function tinyGguf(concepts: string[][], contextLength: number): { bytes: Buffer; dimensions: number } {
  const { words, dimensions, weights } = wordTable(concepts);
  const isSpecial = (word) => word.startsWith("[");
  const whole = (value) => [Type.uint32, u32(value)];
  const metadata = Object.entries({
    "general.architecture": [Type.string, text("bert")],
    "bert.context_length": whole(contextLength),
    "bert.embedding_length": whole(dimensions),
    "bert.feed_forward_length": whole(dimensions),
    "bert.block_count": whole(1),
    "bert.attention.head_count": whole(1),
    "bert.attention.layer_norm_epsilon": [Type.float32, bytesOf(Float32Array.of(1e-6))],
    "bert.attention.causal": [Type.bool, Buffer.of(0)],
    "bert.pooling_type": whole(1),
    "tokenizer.ggml.model": [Type.string, text("bert")],
    "tokenizer.ggml.tokens": list(
      Type.string,
      words.map((word) => text(isSpecial(word) ? word : `▁${word}`)),
    ),
    "tokenizer.ggml.token_type": list(
      Type.int32,
      words.map((word) => u32(isSpecial(word) ? 3 : 1)),
    ),
    "tokenizer.ggml.token_type_count": whole(2),
    "tokenizer.ggml.padding_token_id": whole(words.indexOf("[PAD]")),
    "tokenizer.ggml.unknown_token_id": whole(words.indexOf("[UNK]")),
    "tokenizer.ggml.seperator_token_id": whole(words.indexOf("[SEP]")),
    "tokenizer.ggml.mask_token_id": whole(words.indexOf("[MASK]")),
    "tokenizer.ggml.bos_token_id": whole(words.indexOf("[CLS]")),
  });

  const vector = (name, value) => ({
    name,
    shape: [dimensions],
    data: new Float32Array(dimensions).fill(value),
  });
  const matrix = (name, rows, data = new Float32Array(rows * dimensions)) => ({
    name,
    shape: [dimensions, rows],
    data,
  });
  const tensors = [
    matrix("token_embd.weight", words.length, weights),
    matrix("token_types.weight", 2),
    matrix("position_embd.weight", contextLength),
    ...["token_embd_norm", "blk.0.attn_output_norm", "blk.0.layer_output_norm"].flatMap((name) => [
      vector(`${name}.weight`, 1),
      vector(`${name}.bias`, 0),
    ]),
    ...["attn_q", "attn_k", "attn_v", "attn_output", "ffn_up", "ffn_down"].flatMap((name) => [
      matrix(`blk.0.${name}.weight`, dimensions),
      vector(`blk.0.${name}.bias`, 0),
    ]),
  ];

  const header = [Buffer.from("GGUF"), u32(3), u64(tensors.length), u64(metadata.length)];
  for (const [key, [type, ...value]] of metadata) header.push(text(key), u32(type), ...value);
  let offset = 0;
  for (const { name, shape, data } of tensors) {
    header.push(text(name), u32(shape.length), ...shape.map(u64), u32(0), u64(offset));
    offset += padded(bytesOf(data)).length;
  }
  const bytes = Buffer.concat([
    padded(Buffer.concat(header)),
    ...tensors.map(({ data }) => padded(bytesOf(data))),
  ]);
  return { bytes, dimensions };
}
