import type { Command } from "../args/command.js";

export const recordingCommands: Command[] = [];
