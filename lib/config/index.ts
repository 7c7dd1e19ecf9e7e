export { type AcpCliName, acpCliOf } from "./acp";
export { readDocument, toData } from "./document";
export { type ConfigChange, editConfig, readConfigText, saveConfigText } from "./edit";
export { type ForgeConfig, isLocalUrl } from "./forge";
export { loadConfig } from "./load";
export { connectionTo, type MailConfig, secretSource } from "./login";
export type { Channel, ChannelOf } from "./notify";
export { readSecret } from "./read-secret";
export type { Role } from "./roles";
export {
  type AgentConfig,
  type Config,
  configSchema,
  type PreviewConfig,
  type Probe,
  type ProjectConfig,
  projectSchema,
} from "./schema";
export { agentFor, agentsOf, type OrderAgents, ownerCommands, perProjectOf, settingsOf } from "./settings";
export { flag } from "./values";
export {
  type DailySpan,
  type DispatchWindow,
  formatClock,
  formatSpan,
  inSpan,
  inWindow,
  lastNight,
  nextAt,
  nightSpan,
  spanOn,
} from "./window";
export { dayAt, followMachineZone, localZone, momentOn } from "./zone";
