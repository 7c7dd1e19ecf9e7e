import type { DemoProject } from "../types";
import { testFile } from "./test-file";

export const infra: DemoProject = {
  name: "infra",
  branch: "master",
  briefing: "Changes here are applied by hand. Nothing may delete a backup that is the only one of its week.",
  daysIdle: 23,
  pushedElsewhere: { edit: ["STATUS.md", "81% full", "83% full"], message: "Update the disk's usage" },
  files: {
    "STATUS.md": `# Infra

## Where things stand
Two small servers, backed up nightly to a disk that is 81% full.

## Next steps
- Move the backups to object storage
- Rehearse a restore

## Blockers
- The storage account is waiting for its billing check
`,
    "src/backups.js": `export const KEEP_DAYS = 90;

export const expired = (backup) => backup.ageDays > KEEP_DAYS;
`,
    "src/alerts.js": `export const ALERTS = [
  { name: "disk", above: 0.95 },
];
`,
    "test/backups.test.js": testFile("backups", "expired", {
      "keeps yesterday's backup": "assert.ok(!expired({ ageDays: 1 }))",
    }),
  },
  orders: {
    "earlier-disk-alert": {
      title: "Warn about the disk at 85 percent",
      body: "At 95 percent there is less than one night's backup of room left, which is too late to act.",
      daysOld: 5,
      history: { was: "run", nightsAgo: 2 },
      edits: [["src/alerts.js", "0.95", "0.85"]],
    },
    "certificate-alert": {
      title: "Warn two weeks before a certificate expires",
      body: "Renewal failed silently once, and the shop was the first to say so.",
      summary: "There is a new warning for a certificate with less than 14 days left.",
      daysOld: 3,
      history: { was: "run", nightsAgo: 0 },
      edits: [["src/alerts.js", "];", '  { name: "certificate-days", below: 14 },\n];']],
      flaws: [
        {
          foundBy: "reviewer",
          severity: "low",
          text: 'This is the first alert with "below". A comment on the two kinds would help.',
          file: "src/alerts.js",
          at: "below: 14",
        },
      ],
    },
    "keep-backups": {
      title: "How long should backups be kept?",
      body: "Ninety days of them fill most of the disk. The oldest that was ever restored was nine days old.",
      art: "decision",
      fields: { options: "30 days | 90 days", recommend: "30 days" },
      daysOld: 6,
      history: { was: "decided" },
    },
    "shorter-retention": {
      title: "Keep backups for 30 days",
      body: "Carry out the decision on retention. Change the setting only: the next nightly job clears the rest.",
      daysOld: 2,
      edits: [["src/backups.js", "KEEP_DAYS = 90", "KEEP_DAYS = 30"]],
    },
    "object-storage": {
      title: "Move the backups to object storage",
      body: "Upload each night's backup, encrypted, and keep the last three on the disk for a quick restore.",
      prio: "high",
      fields: { flow: "planned" },
      daysOld: 13,
      history: { was: "held", days: 4 },
    },
    "delete-staging": {
      title: "Remove the old staging server's settings",
      body: "Nothing has been deployed there since summer. Wait until its last backup has been copied away.",
      prio: "low",
      fields: { after: "object-storage" },
      daysOld: 13,
      history: { was: "held" },
    },
  },
};
