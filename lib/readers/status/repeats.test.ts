import { expect, test } from "vitest";
import { parseStatus } from "./parse";

const stepsOf = (first, second) => parseStatus(`## In progress\n- ${first}\n## Next\n- ${second}`).next;

test.each([
  ["Add distortion effect near portal", "Distortion near portal"],
  ["Export orders", "Test the export of orders"],
  ["Send weekly sales report", "Send weekly sales report to the tax office"],
  ["Convert CSV to JSON", "Convert JSON to CSV"],
  ["Phase 1: Testing", "Phase 2: Testing"],
  ["C++ bindings", "C# bindings"],
])("%s and %s are two steps", (first, second) => {
  expect(stepsOf(first, second)).toEqual([first, second]);
  expect(stepsOf(second, first)).toEqual([second, first]);
});

test.each([
  ["Add the tax rates", "Tax rate support"],
  ["Phase 2: Testing", "Testing"],
  ["Tax rates: Norway and Sweden", "Tax rates"],
])("%s and %s are one step", (first, second) => {
  expect(stepsOf(first, second)).toEqual([first]);
});

const DEPLOY = "Deploy the cart to staging";

test.each([
  [`## Next steps\n1. ${DEPLOY}\n\n---\n**Next:** ready to deploy to staging!`, [DEPLOY]],
  [`## Next steps\n${DEPLOY}\n\n---\n*Ready to deploy the cart!*`, [DEPLOY]],
  [`## Next steps\n1. ${DEPLOY}\n## Notes\nFine.\n\nNext session: deploy cart`, [DEPLOY]],
  [`## Work\n- [ ] ${DEPLOY}\n- [ ] Tax\n\nNext up: deploy the cart 🚀`, [DEPLOY, "Tax"]],
  [`## Next steps\n1. ${DEPLOY}\n\nNext: deploy the feed`, [DEPLOY, "deploy the feed"]],
  [`## Next steps\n- ${DEPLOY}\n- Deploy the cart`, [DEPLOY, "Deploy the cart"]],
])("a sign-off is a step only if it says something new: %#", (text, next) => {
  expect(parseStatus(`# Shop\nLive.\n${text}`).next).toEqual(next);
});
