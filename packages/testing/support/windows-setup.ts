// A vitest setup file: every test of the project runs under Windows' rules for open files.
import { beforeEach } from "vitest";
import { canEmulateWindows, underWindowsFileRules } from "./windows.js";

if (canEmulateWindows) beforeEach(underWindowsFileRules);
