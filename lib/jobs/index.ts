export { type Attach, type Consultation, consult, sessionDirOf } from "./agent";
export { briefingOf } from "./briefing";
export { furnish, removeThrowaways, SetupError, withCheckout, worktreesOf } from "./checkout";
export { describeEnding, runCommand, succeeded } from "./command";
export { endOrphans } from "./record";
export { secretsOf } from "./secrets";
export { openWorkplace, type Workplace } from "./workplace";
