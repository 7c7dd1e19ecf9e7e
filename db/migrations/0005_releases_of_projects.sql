CREATE TABLE `production` (
	`project` text PRIMARY KEY NOT NULL,
	`seen` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `release_runs` (
	`releaseId` integer NOT NULL,
	`runId` integer NOT NULL,
	PRIMARY KEY(`releaseId`, `runId`),
	FOREIGN KEY (`releaseId`) REFERENCES `releases`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`runId`) REFERENCES `runs`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `released_with` ON `release_runs` (`runId`);--> statement-breakpoint
CREATE TABLE `releases` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`project` text NOT NULL,
	`stages` text NOT NULL,
	`status` text NOT NULL,
	`stage` text NOT NULL,
	`waiting` text,
	`head` text,
	`runId` integer NOT NULL,
	`underWay` integer DEFAULT false NOT NULL,
	`questionId` integer,
	`situation` text,
	`watchUntil` integer,
	`startedAt` integer NOT NULL,
	`restedAt` integer
);
--> statement-breakpoint
CREATE INDEX `releases_project` ON `releases` (`project`);--> statement-breakpoint
CREATE INDEX `releases_status` ON `releases` (`status`);--> statement-breakpoint
ALTER TABLE `deploys` ADD `releaseId` integer;--> statement-breakpoint
ALTER TABLE `deploys` ADD `previousKnown` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `steps` ADD `releaseId` integer;--> statement-breakpoint
CREATE INDEX `steps_release` ON `steps` (`releaseId`);--> statement-breakpoint
-- In 0.1.0 a release was the last stages of a run. A deploy that is still unsettled becomes a release of its project.
INSERT INTO `releases` (`id`, `project`, `stages`, `status`, `stage`, `head`, `runId`, `underWay`, `questionId`, `startedAt`, `restedAt`)
SELECT d.`id`, d.`project`, json('[
    {"name":"deploy","label":"deploy","kind":"deploy","untimed":true},
    {"name":"accept","label":"accept","kind":"accept","untimed":true},
    {"name":"rollback","label":"rollback","kind":"rollback","untimed":true}
  ]'),
  iif(q.`id` IS NULL, 'ready', 'asking'), iif(r.`stage` IN ('accept', 'rollback'), r.`stage`, 'deploy'),
  json_object('commit', d.`commit`, 'patch', d.`commit`), r.`id`, q.`id` IS NULL, q.`id`, d.`at`, r.`restedAt`
FROM `deploys` d
JOIN `runs` r ON r.`id` = d.`runId`
LEFT JOIN `questions` q ON q.`cause` = 'production:' || d.`project` AND q.`closedAt` IS NULL
WHERE d.`id` IN (SELECT max(`id`) FROM `deploys` WHERE `kind` = 'deploy' GROUP BY `project`)
  AND d.`phase` IN ('running', 'ran', 'failed') AND d.`project` = r.`project`
  AND (q.`id` IS NOT NULL OR r.`releasing` OR (
    -- The owner has asked for the probes again, and Chief has not got to it.
    r.`status` IN ('ready', 'working') AND 'accept' = (
      SELECT `outcome` ->> '$.ruling.from' FROM `steps`
      WHERE `runId` = r.`id` AND `id` > d.`stepId` AND `outcome` ->> 'kind' = 'ruling' ORDER BY `id` DESC LIMIT 1
    )
  ));--> statement-breakpoint
INSERT INTO `release_runs` SELECT `id`, `runId` FROM `releases`;--> statement-breakpoint
UPDATE `deploys` SET `releaseId` = (
  SELECT `id` FROM `releases` WHERE `releases`.`runId` = `deploys`.`runId` AND `releases`.`id` <= `deploys`.`id`
) WHERE `kind` IN ('deploy', 'rollback');--> statement-breakpoint
-- 0.1.0 said "failed" of the command and of the probes alike.
UPDATE `deploys` SET `phase` = 'rejected'
WHERE `kind` = 'deploy' AND `phase` = 'failed' AND 'accept' = (
  SELECT `stage` FROM `steps`
  WHERE `runId` = `deploys`.`runId` AND `id` >= `deploys`.`stepId` AND `outcome` ->> 'kind' = 'broken' ORDER BY `id` LIMIT 1
);--> statement-breakpoint
-- A probe with the commit that answered with the previous one, just before the deploy.
UPDATE `deploys` SET `previousKnown` = 1
WHERE `releaseId` IS NOT NULL AND `previous` IS NOT NULL AND EXISTS (
  SELECT 1 FROM json_each(`deploys`.`before`) WHERE `value` ->> 'namesCommit' AND instr(`value` ->> 'answer', `deploys`.`previous`)
);--> statement-breakpoint
CREATE TEMP TABLE `shipping` AS
SELECT `id` FROM `runs`
WHERE `landed` IS NOT NULL AND `delivery` IS NULL AND `status` NOT IN ('done', 'replaced')
  AND `stage` IN ('release-review', 'deploy', 'accept', 'rollback')
  AND NOT EXISTS (SELECT 1 FROM `questions` WHERE `cause` = 'expectation:' || `runs`.`id` AND `closedAt` IS NULL);--> statement-breakpoint
UPDATE `steps` SET `outcome` = json_object('kind', 'interrupted'), `endedAt` = `startedAt`
WHERE `outcome` IS NULL AND `runId` IN `shipping`;--> statement-breakpoint
INSERT INTO `steps` (`runId`, `stage`, `outcome`, `head`, `startedAt`, `endedAt`)
SELECT `id`, 'accept', json_object('kind', 'again', 'from', 'accept', 'summary', 'Its project''s release takes it from here.'),
  `head`, coalesce(`restedAt`, `startedAt`), coalesce(`restedAt`, `startedAt`)
FROM `runs` WHERE `id` IN `shipping`;--> statement-breakpoint
UPDATE `runs` SET
  `stage` = 'accept',
  `releasing` = `releasing` AND `id` IN (SELECT `runId` FROM `releases`),
  `status` = CASE
    WHEN `status` IN ('asking', 'stopped') THEN `status`
    WHEN `id` IN (SELECT `runId` FROM `releases`) THEN 'waiting'
    ELSE 'ready' END,
  `waiting` = iif(
    `status` = 'asking' OR (`status` <> 'stopped' AND `id` IN (SELECT `runId` FROM `releases`)),
    json_object('kind', 'wait', 'on', 'release', 'reason', 'it ships with its project''s release', 'since', coalesce(`restedAt`, `startedAt`)),
    NULL)
WHERE `id` IN `shipping`;--> statement-breakpoint
DROP TABLE `shipping`;
