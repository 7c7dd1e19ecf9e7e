import type { DemoProject } from "../types";
import { testFile } from "./test-file";

export const docsSite: DemoProject = {
  name: "docs-site",
  briefing: "Every page must work without scripts. Moved pages keep a redirect.",
  daysIdle: 16,
  probe: "only-exists",
  buildsAsClaude: true,
  perProject: 2,
  files: {
    "status.md": `## Summary
The guides are current. The API reference is one release behind.

## To do
- [x] Move the guides to the new layout
- [ ] Generate the API reference from the source
- [ ] Add a page on rate limits
`,
    "src/layout.js": `export function layout(page) {
  return \`<html>
<script src="/analytics.js"></script>
<main>\${page.html}</main>
</html>\`;
}
`,
    "src/redirects.js": `export const REDIRECTS = {
  "/start": "/guides/first-steps",
};
`,
    "test/layout.test.js": testFile("layout", "layout", {
      "wraps the page": 'assert.match(layout({ html: "Hello" }), /<main>Hello/)',
    }),
  },
  orders: {
    "page-language": {
      title: "Declare the language of each page",
      body: "Screen readers read the guides with the listener's default voice. Set lang on the html element.",
      daysOld: 5,
      history: { was: "run", nightsAgo: 1 },
      edits: [["src/layout.js", "<html>", '<html lang="en">']],
    },
    "redirect-old-guides": {
      title: "Redirect the old guide addresses",
      body: "/install and /faq have answered 404 since the new layout, and both are linked from the package's README.",
      summary: "/install and /faq now lead to their new pages.",
      prio: "high",
      daysOld: 2,
      history: { was: "run", nightsAgo: 0 },
      edits: [["src/redirects.js", "};", '  "/install": "/guides/install",\n  "/faq": "/guides/questions",\n};']],
    },
    "mend-links": {
      title: "Mend broken links",
      body: "Follow each link in the guides, and add a redirect for one that answers 404.",
      prio: "low",
      fields: { every: "week" },
      daysOld: 12,
      history: { was: "run", nightsAgo: 3 },
      edits: [["src/redirects.js", '  "/start"', '  "/api": "/reference",\n  "/start"']],
    },
    "slow-build": {
      title: "Why does the build take 70 seconds?",
      body: "It took 20 in spring. Yesterday's log is attached.",
      fields: { flow: "report" },
      attachment: { name: "build.log", text: "pages    12.1 s\nimages    7.6 s\nindex    50.3 s\n" },
      daysOld: 2,
      history: { was: "run", nightsAgo: 0 },
      report: `The search index takes 50 of the 70 seconds. It is built from nothing each time, and has grown with the guides.

## What I measured

| Step | In your log | With no change since the last build |
| --- | --- | --- |
| Pages | 12.1 s | 11.8 s |
| Images | 7.6 s | 7.7 s |
| Index | 50.3 s | 49.9 s |

No step keeps anything between builds. I could not try your host's machine.

## What I would do

- Keep the resized images between builds. That saves about 7 seconds.
- Leave the changelog out of the search index. It is a third of the text.`,
    },
    "drop-analytics": {
      title: "Drop the unused analytics script",
      body: "Remove the script tag from the layout. Nothing reads those numbers any more.",
      daysOld: 4,
      edits: [["src/layout.js", '<script src="/analytics.js"></script>\n', ""]],
    },
    "cache-search-index": {
      title: "Cache the search index between builds",
      body: "Indexing takes 50 of the build's 70 seconds. Index only the pages whose text has changed.",
      daysOld: 10,
      history: { was: "edited", addition: "Throw the cache away when the indexer's version changes." },
    },
    "api-reference": {
      title: "Generate the API reference from the source",
      body: "The written one is always a release behind. Let us look at two or three generators' output together before choosing.",
      art: "dialog",
      daysOld: 17,
    },
  },
};
