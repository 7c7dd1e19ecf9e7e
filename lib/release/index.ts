export { attemptOf, lastDeployOf, moveDeploy, recordDeploy } from "./deploys";
export { foreseeRemote } from "./foresee";
export { findLive, probeForCommit } from "./live";
export { awaitProbes, describeProbes, judge, runProbes } from "./probe";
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
export { markShipped } from "./shipped";
export { expectationsOf, orderShips, projectShips } from "./ships";
export { askWhatIsLive, knownLive, unreadCommits, wouldReplace } from "./what-ships";
