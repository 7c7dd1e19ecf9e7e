export { DAY, formatDuration, HOUR, MINUTE, parseDuration, SECOND } from "./duration";
export { anyOf, isFinished, labelOf, meansFinished, meansNothing } from "./list-words";
export { blockAt, classify, type Line, opensBlock, plainText, splitFrontMatter } from "./markdown";
export { unreachableLine } from "./unreachable";
export { loginAsHeader, withoutLogin } from "./url";
export { clip, count, listOf, shortSha, tailOf, usd, when } from "./words";
