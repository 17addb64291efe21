export {
  MCP_CLIENTS,
  type McpClient,
  type McpSettings,
  presentSettings,
  WINDOWS_PROGRAMS,
} from "./clients.js";
export { fileToEdit, type ListedServer, listedServers, readSettings, serverScript } from "./servers.js";
