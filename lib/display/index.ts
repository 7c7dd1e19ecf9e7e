export { needsSentence, nightSentence } from "./headline";
export { type Filter, filterRows, isUnmarked, NO_FILTER, readFilter, VIEWS, writeFilter } from "./queue-filter";
export { isClosed, isUnderWay, type Row } from "./queue-row";
export { GENERAL_GROUPS, PROJECT_GROUPS, type SettingField } from "./settings-fields";
export { MAX_BODY_BYTES, MAX_BODY_MB } from "./upload-limit";
