import { expect, test } from "vitest";
import { configSchema } from "@/lib/config/schema";
import { HOUR } from "@/lib/text/duration";
import { overrun } from "./forecast";

const hours = (project, count) => Array.from({ length: count }, () => ({ project, ms: HOUR }));

test.each([
  [9, {}, null],
  [10, {}, { project: "shop", perProject: 2, ms: 10 * HOUR }],
  [40, {}, { perProject: 3 }],
  [20, { perProject: 2 }, { perProject: 3, ms: 10 * HOUR }],
  [40, { perProject: 3 }, null],
  [40, { concurrency: 1 }, null],
])("for %i hours of one project's work in a night of nine, with %j, it offers %j", (count, dispatch, offer) => {
  const made = overrun(configSchema.parse({ dispatch }), [...hours("blog", 2), ...hours("shop", count)], 9 * HOUR);
  expect(made).toEqual(offer && expect.objectContaining(offer));
});
