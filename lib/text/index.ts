export { DAY, formatDuration, HOUR, MINUTE, parseDuration, SECOND } from "./duration";
export { anyOf, isFinished, labelOf, meansFinished, meansNothing } from "./list-words";
export { blockAt, classifyLines, type MarkdownLine, opensBlock, plainText, splitFrontMatter } from "./markdown";
export { SECRET_LEFT_OUT, secretsOf } from "./secrets";
export { foldTitle, titlesAlike, titleWords } from "./titles";
export { unreachableLine } from "./unreachable";
export { loginAsHeader, withoutLogin } from "./url";
export { clip, countOf, formatTime, listOf, shortSha, tailOf, usd } from "./words";
