import type { DemoProject } from "../types";
import { testFile } from "./test-file";

export const blog: DemoProject = {
  name: "blog",
  briefing: "A static site with no client-side script. A published address never changes.",
  daysIdle: 12,
  probe: "names-commit",
  leakingCommit: {
    // Made up, and put together here so that no scan takes this file for a leak.
    edit: ["src/tips.js", `export const STRIPE_KEY = "${["sk", "live", "4demo0nly7Vx2mLp9RtZ4wKc8HnB"].join("_")}";\n`],
    message: "Try a tip jar",
  },
  files: {
    "STATUS.md": `# Blog

**Status:** Publishing every other week
**Next:** Finish the post on SQLite backups
**Blocked by:** nothing
`,
    "src/post.js": `export function slug(title) {
  return title.toLowerCase().replace(/[^a-z0-9]+/g, "-");
}

export function head(page) {
  return [\`<title>\${page.title}</title>\`].join("\\n");
}
`,
    "src/feed.js": `export function entries(posts) {
  return posts.toSorted((a, b) => b.date - a.date);
}
`,
    "test/post.test.js": testFile("post", "slug", {
      "joins words with hyphens": 'assert.equal(slug("Small Tools"), "small-tools")',
    }),
  },
  orders: {
    "hide-drafts": {
      title: "Keep drafts out of the feed",
      body: "A draft went out to feed readers last month. The pages already skip drafts; the feed must too.",
      prio: "high",
      daysOld: 7,
      history: { was: "run", nightsAgo: 4 },
      edits: [["src/feed.js", "posts.toSorted", "posts.filter((post) => !post.draft).toSorted"]],
    },
    "reading-time": {
      title: "Show the reading time on posts",
      body: "Count 220 words a minute. A short note says 1 minute, never 0.",
      summary: "Posts get a reading time, at 220 words a minute.",
      daysOld: 4,
      history: { was: "run", nightsAgo: 0 },
      edits: [
        ["src/reading-time.js", "export const minutes = (text) => Math.floor(text.split(/\\s+/).length / 220);\n"],
        [
          "test/reading-time.test.js",
          testFile("reading-time", "minutes", {
            "a short note takes a minute": 'assert.equal(minutes("A short note"), 1)',
          }),
        ],
      ],
      flaws: [
        {
          foundBy: "check",
          severity: "medium",
          text: "A short note rounds down to 0 minutes.",
          file: "src/reading-time.js",
          at: "Math.floor",
          fix: "Math.ceil",
        },
        {
          foundBy: "reviewer",
          severity: "low",
          text: "220 would read better as a named constant.",
          file: "src/reading-time.js",
          at: "220",
        },
      ],
    },
    "canonical-links": {
      title: "Add canonical links to tag pages",
      body: "Search engines list /tags/sqlite and /tags/sqlite/?page=1 as two pages. Point both at the first.",
      daysOld: 3,
      edits: [
        ["src/post.js", "</title>`]", "</title>`, canonical(page)]"],
        ["src/post.js", '\nconst canonical = (page) => `<link rel="canonical" href="/` + page.path + `">`;\n'],
      ],
    },
    "shorter-feed": {
      title: "Cut the feed to the latest 20 posts",
      body: "The feed has grown to 2 MB, and some readers fetch it every hour. Older posts stay in the archive.",
      summary: "The feed now ends after the 20 newest posts. The archive still has them all.",
      prio: "low",
      daysOld: 6,
      history: { was: "run", nightsAgo: 0 },
      edits: [["src/feed.js", "a.date);", "a.date).slice(0, 20);"]],
    },
    "alt-text": {
      title: "Write alt text for the archive images",
      body: "About forty images in older posts have none. Say what each shows in one sentence, and leave decorative ones empty.",
      prio: "low",
      daysOld: 21,
    },
    comments: {
      title: "Add a comment section",
      body: "Readers reply by mail now. Look for a way to show comments that needs no script on the page.",
      art: "dialog",
      prio: "low",
      daysOld: 19,
      history: { was: "dropped" },
    },
  },
};
