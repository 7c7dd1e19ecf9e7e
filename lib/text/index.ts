export { archiveKind, SIGNATURE_BYTES, zipDirectory } from "./archives";
export { decodeText, encodingOf } from "./decode";
export { DAY, formatDuration, HOUR, MINUTE, parseDuration, SECOND } from "./duration";
export { blockAt, opensBlock } from "./fences";
export { groupBy } from "./group-by";
export { foldTitle, titlesAlike, titleWords } from "./titles";
export { saysNoConnection, unreachableLine } from "./unreachable";
export { loginAsHeader, withoutLogin } from "./url";
export { clip, countOf, formatDay, formatTime, listOf, shortSha, tailOf, usd, withoutFigures } from "./words";
