export { attemptOf, lastDeployOf, moveDeploy, recordDeploy } from "./deploys";
export { dryRunRemote } from "./dry-run";
export { findLive, probeForCommit } from "./live";
export { awaitProbes, describeProbes, judgeProbe, runProbes } from "./probe";
export {
  brokenReleaseQuestion,
  deployUnknownQuestion,
  expectationQuestion,
  liveNotOnMainQuestion,
  pushFailedQuestion,
  releaseObjectionCause,
  releaseObjectionQuestion,
} from "./questions";
export { ruleOnCommits } from "./rulings";
export { expectationsOf, orderShips, projectShips } from "./ships";
export { askWhatIsLive, knownLive, unreadCommits, wouldReplace } from "./what-ships";
