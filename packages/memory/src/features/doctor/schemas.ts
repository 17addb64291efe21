import * as z from "zod";
import { object } from "../../core/object-schema.js";

const health = z.enum(["ok", "warning", "damage"]);
const doctorCheckSchema = object({
  /** Its topic, such as `providers`, `expiry`, `hooks`, `permissions` or `archive`. */
  name: z.string(),
  status: health,
  message: z.string(),
  /** Null when all is well. */
  remedy: z.string().nullable(),
});
/** One finding of `Memory.doctor`. */
export interface DoctorCheck extends z.infer<typeof doctorCheckSchema> {}

/** What `Memory.doctor` returns. `status` is the worst of its checks'. */
export const doctorResultSchema = object({
  status: health,
  deep: z.boolean(),
  checks: z.array(doctorCheckSchema),
});
/** What `Memory.doctor` returns. */
export interface DoctorResult extends z.infer<typeof doctorResultSchema> {}
