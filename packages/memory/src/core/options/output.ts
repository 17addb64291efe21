import { text, toggle } from "@backtrail/schema/options";

export const outputOptions = {
  output: text("file", "Write to this file"),
  force: toggle("Replace the output file even if this command did not write it"),
};
