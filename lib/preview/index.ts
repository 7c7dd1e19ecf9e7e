export { failureOf, PreviewError, withApp } from "./app";
export { findBrowser, missingBrowser } from "./browser";
export { compareScreenshots } from "./compare";
export { pictureFile } from "./pictures";
export { serveApp } from "./proxy";
export { pagesOf, type ScreenshotOrder, type ScreenshotReport, takeScreenshots } from "./screenshots";
export { isUnderWay, moveTryOut, readTryOuts, saveTryOut } from "./try-outs";
