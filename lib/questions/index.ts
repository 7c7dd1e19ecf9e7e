export { choose, type Reply, spoken } from "./choose";
export { choicesOf, decisionQuestion, openDependents, syncDecisions } from "./decisions";
export { noCheckCause, noCheckQuestion } from "./no-check";
export { type OpenQuestion, openQuestionFor, openQuestions, ordersOf } from "./open";
export {
  ABORT,
  approve,
  blocking,
  DROP,
  describeDenial,
  firstDenial,
  grant,
  HOLD,
  listFindings,
  REDO,
  recommended,
  retry,
  revise,
} from "./options";
export { outageCause, outageQuestion } from "./outage";
export { joinQuestion, raiseQuestion } from "./raise";
export { redMainCause, redMainQuestion } from "./red-main";
export { leaveQuestion, leaveQuestions, withdrawQuestion } from "./withdraw";
