export { commentsAsText, commentsFromText } from "./comments";
export { needsSentence, nightSentence } from "./headline";
export { mergeDraft, sameDraft } from "./merge-draft";
export { countOutcomes, describeOutcomes, type Outcomes } from "./outcomes";
export { filterRows, isUnmarked, NO_FILTER, type QueueFilter, readFilter, VIEWS, writeFilter } from "./queue-filter";
export { isClosed, isUnderWay, type QueueRow } from "./queue-row";
export { GENERAL_GROUPS, PROJECT_GROUPS, type SettingField } from "./settings-fields";
export { describeTests } from "./test-results";
export { MAX_BODY_BYTES, MAX_BODY_MB } from "./upload-limit";
