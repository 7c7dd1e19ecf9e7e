export { askAboutRelease, withdrawProductionQuestion } from "./ask";
export { baseOfLanding, setConfirmedMain, unconfirmedCommits } from "./confirmed";
export { attemptOf, isSettled, latestDeploys, moveDeploy, recordDeploy } from "./deploys";
export { findDropped, noteRemoteTip, remoteHasDropped } from "./dropped";
export { dryRunRemote } from "./dry-run";
export { describeRejection, hasFailedBuild, isBuilding, lacksForge, waitForForge, waitForForgeOutage } from "./host";
export { judgeLive } from "./judge-live";
export { describeLive, lookAtProduction, productionOf, rememberedLive, saveProduction } from "./live";
export { askForMergedSteps } from "./merged-steps";
export { allPass, askUntil, awaitProbes, describeProbes, isOffline, judgeProbe, namesCommit, runProbes } from "./probe";
export { probeBefore, provesRelease } from "./proof";
export {
  droppedQuestion,
  heldKey,
  heldOrdersQuestion,
  pushFailedQuestion,
  releaseObjectionCause,
  releaseObjectionQuestion,
  secretQuestion,
  unscannedQuestion,
} from "./questions/commits";
export { expectationQuestion } from "./questions/expectation";
export { failedPushCause, failedPushQuestion } from "./questions/failed-push";
export { type DueSteps, ownerStepsQuestion } from "./questions/owner-steps";
export {
  changedCause,
  changedQuestion,
  describeRollback,
  productionCause,
  productionQuestion,
  whyNoRollback,
} from "./questions/production";
export { unconfirmedQuestion } from "./questions/unconfirmed";
export { withProbeCheckout } from "./read-probe";
export { endRelease, leaveReleaseQuestion, letGoOfOrders, ruleOnReleases, tidyReleases } from "./rule";
export { forgetReplacements, ruleOnCommits, unreadCommits } from "./rulings";
export { scanForSecrets, withoutSecrets } from "./secret-scan";
export {
  deliveryIn,
  expectationsOf,
  isLiveIn,
  mergeDeploys,
  orderShips,
  projectShips,
  usesForge,
  usesRemote,
} from "./ships";
export {
  describeRelease,
  getRelease,
  type LandedOrder,
  landedOrders,
  lastDeployedRelease,
  latestRelease,
  moveRelease,
  openReleases,
  ordersOfRelease,
  ordersToRelease,
  setReleaseRuns,
  updateRelease,
} from "./store";
