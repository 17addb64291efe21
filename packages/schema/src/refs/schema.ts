import * as z from "zod";
import { parseRef } from "./ref.js";

/** A ref as it appears in JSON: the string that {@link formatRef} writes. */
export const refSchema = z
  .string()
  .regex(/^backtrail:\/\/[^\s/#]+(?:\/[^\s#]+)?(?:#\S+)?$/)
  .refine((text) => parseRef(text) !== null, "Not a valid backtrail:// ref");
