ALTER TABLE `runs` ADD `stages` text DEFAULT '[]' NOT NULL;--> statement-breakpoint
UPDATE `runs` SET `stages` = json('[
  {"name":"prepare","label":"prepare","kind":"work"},
  {"name":"build","label":"build","kind":"work","roles":["builder"],"writes":true,"mustChange":true,"voidsLater":true},
  {"name":"check","label":"check","kind":"check","holdsFor":"commit","backTo":"build"},
  {"name":"review","label":"review","kind":"review","roles":["reviewer"],"holdsFor":"patch","backTo":"build"},
  {"name":"final-gate","label":"gate two","kind":"gate","holdsFor":"patch","backTo":"build","untimed":true},
  {"name":"land","label":"land","kind":"land","voidsLater":true,"untimed":true},
  {"name":"release-review","label":"release review","kind":"review","roles":["release-reviewer"],"untimed":true,"retired":true},
  {"name":"deploy","label":"deploy","kind":"deploy","untimed":true,"retired":true},
  {"name":"accept","label":"accept","kind":"accept","untimed":true},
  {"name":"rollback","label":"rollback","kind":"rollback","untimed":true,"retired":true}
]') WHERE `flow` = 'quick';--> statement-breakpoint
UPDATE `runs` SET `stages` = json('[
  {"name":"prepare","label":"prepare","kind":"work"},
  {"name":"plan","label":"plan","kind":"work","roles":["planner"],"voidsLater":true},
  {"name":"plan-check","label":"plan self-check","kind":"check","backTo":"plan","rounds":3},
  {"name":"plan-review","label":"plan review","kind":"review","roles":["plan-reviewer"],"backTo":"plan","rounds":3},
  {"name":"plan-gate","label":"gate one","kind":"gate","backTo":"plan"},
  {"name":"build","label":"build","kind":"work","roles":["builder"],"writes":true,"mustChange":true,"voidsLater":true},
  {"name":"check","label":"check","kind":"check","holdsFor":"commit","backTo":"build"},
  {"name":"test-review","label":"test review","kind":"review","roles":["test-reviewer"],"holdsFor":"patch","backTo":"build"},
  {"name":"review","label":"review","kind":"review","roles":["reviewer","security-reviewer"],"holdsFor":"patch","backTo":"build","rounds":5},
  {"name":"final-gate","label":"gate two","kind":"gate","holdsFor":"patch","backTo":"build","untimed":true},
  {"name":"land","label":"land","kind":"land","voidsLater":true,"untimed":true},
  {"name":"release-review","label":"release review","kind":"review","roles":["release-reviewer"],"untimed":true,"retired":true},
  {"name":"deploy","label":"deploy","kind":"deploy","untimed":true,"retired":true},
  {"name":"accept","label":"accept","kind":"accept","untimed":true},
  {"name":"rollback","label":"rollback","kind":"rollback","untimed":true,"retired":true}
]') WHERE `flow` = 'planned';--> statement-breakpoint
-- 0.1.0 changed a run's landed commit and its delivery without an entry. Both now follow from the journal.
INSERT INTO `steps` (`runId`, `stage`, `outcome`, `head`, `startedAt`, `endedAt`)
SELECT `id`, 'land',
  json_object('kind', 'amended', 'commit', `landed`, 'summary', 'Main was rewritten, and has this work as ' || substr(`landed`, 1, 7) || ' now.'),
  `head`, coalesce(`restedAt`, `startedAt`), coalesce(`restedAt`, `startedAt`)
FROM `runs`
WHERE `landed` <> (
  SELECT `outcome` ->> 'commit' FROM `steps`
  WHERE `runId` = `runs`.`id` AND `stage` = 'land' AND `outcome` ->> 'kind' = 'pass' ORDER BY `steps`.`id` DESC LIMIT 1
);--> statement-breakpoint
INSERT INTO `steps` (`runId`, `stage`, `outcome`, `head`, `startedAt`, `endedAt`)
SELECT `id`, 'accept',
  json_object('kind', 'amended', 'delivery', `delivery`, 'summary', 'It went out with a later deploy.'),
  `head`, coalesce(`restedAt`, `startedAt`), coalesce(`restedAt`, `startedAt`)
FROM `runs`
WHERE `delivery` <> (
  SELECT `outcome` ->> 'delivery' FROM `steps`
  WHERE `runId` = `runs`.`id` AND `stage` = 'accept' AND `outcome` ->> 'kind' = 'pass' ORDER BY `steps`.`id` DESC LIMIT 1
);
