import type { Command } from "../args/command.js";

export const exploreCommands: Command[] = [];
