export { choicesOf, decisionQuestion, openDependents, syncDecisions } from "./decisions";
export { noCheckCause, noCheckQuestion } from "./no-check";
export {
  type OpenQuestion,
  openQuestionById,
  openQuestionFor,
  openQuestions,
  openQuestionsAbout,
  ordersOf,
  wasAnswered,
} from "./open";
export {
  ABORT,
  approveOption,
  blockingFindings,
  DROP,
  describeDenial,
  firstDenial,
  grantOptions,
  HOLD,
  IN_MAIN,
  listFindings,
  REDO,
  recommended,
  retryOption,
  reviseOption,
} from "./options";
export { outageCause, outageQuestion } from "./outage";
export { answerText, chosenOption, parseAnswer, wordsEffect } from "./parse-answer";
export { joinQuestion, raiseQuestion, rewordQuestion } from "./raise";
export { mainCrashCause, redMainCause, redMainQuestion } from "./red-main";
export { describeParts, refinementQuestion } from "./refinement";
export { leaveQuestion, leaveQuestions, withdrawQuestion } from "./withdraw";
export { isAskedWhereWorkIs, isWorkGone, workGoneCause } from "./work-gone";
