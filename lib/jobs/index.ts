export { type AgentJob, type Attach, runAgentJob, sessionDirOf } from "./agent";
export { briefingOf } from "./briefing";
export { certainSecretsOf } from "./certain-secrets";
export { removeTempCheckouts, SetupError, setUpCheckout, setUpForCheck, withCheckout, worktreesOf } from "./checkout";
export { describeEnding, runCommand, succeeded } from "./command";
export { copyFromOwner, INSTALLED } from "./copy";
export { openProjectContext, type ProjectContext } from "./project-context";
export { endOrphans } from "./record";
export { secretsOf } from "./secrets";
