CREATE TABLE `commit_rulings` (
	`project` text NOT NULL,
	`commit` text NOT NULL,
	`ruling` text NOT NULL,
	`fixOrder` text,
	`at` integer NOT NULL,
	PRIMARY KEY(`project`, `commit`)
);
--> statement-breakpoint
CREATE TABLE `cycles` (
	`at` integer PRIMARY KEY NOT NULL
);
--> statement-breakpoint
CREATE TABLE `deploys` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`project` text NOT NULL,
	`kind` text NOT NULL,
	`runId` integer,
	`stepId` integer,
	`commit` text,
	`previous` text,
	`phase` text NOT NULL,
	`before` text,
	`verified` integer DEFAULT false NOT NULL,
	`output` text,
	`at` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `deploys_project` ON `deploys` (`project`);--> statement-breakpoint
CREATE INDEX `deploys_run` ON `deploys` (`runId`);--> statement-breakpoint
CREATE TABLE `events` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`at` integer NOT NULL,
	`actor` text NOT NULL,
	`type` text NOT NULL,
	`orderId` text,
	`batch` text,
	`data` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `events_order` ON `events` (`orderId`);--> statement-breakpoint
CREATE INDEX `events_batch` ON `events` (`batch`);--> statement-breakpoint
CREATE TABLE `facts` (
	`key` text PRIMARY KEY NOT NULL,
	`value` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `jobs` (
	`seq` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`id` text NOT NULL,
	`project` text NOT NULL,
	`orderId` text,
	`runId` integer,
	`stepId` integer,
	`what` text NOT NULL,
	`agent` text,
	`log` text NOT NULL,
	`costUsd` real,
	`chargedUsd` real DEFAULT 0 NOT NULL,
	`onSubscription` integer DEFAULT false NOT NULL,
	`session` text,
	`ending` text,
	`startedAt` integer NOT NULL,
	`endedAt` integer
);
--> statement-breakpoint
CREATE UNIQUE INDEX `jobs_id_unique` ON `jobs` (`id`);--> statement-breakpoint
CREATE INDEX `jobs_run` ON `jobs` (`runId`);--> statement-breakpoint
CREATE INDEX `jobs_started` ON `jobs` (`startedAt`);--> statement-breakpoint
CREATE INDEX `jobs_ended` ON `jobs` (`endedAt`);--> statement-breakpoint
CREATE INDEX `jobs_agent` ON `jobs` (`agent`,`what`);--> statement-breakpoint
CREATE TABLE `orders` (
	`seq` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`id` text NOT NULL,
	`project` text NOT NULL,
	`slug` text NOT NULL,
	`title` text NOT NULL,
	`body` text NOT NULL,
	`art` text NOT NULL,
	`prio` text NOT NULL,
	`fields` text NOT NULL,
	`notes` text NOT NULL,
	`origin` text NOT NULL,
	`imported` text,
	`reverts` text,
	`position` integer,
	`held` integer DEFAULT false NOT NULL,
	`heldUntil` integer,
	`approval` text,
	`voided` text,
	`stuck` text,
	`closed` text,
	`closedAt` integer,
	`decided` text,
	`runId` integer,
	`createdAt` integer NOT NULL,
	`touchedAt` integer
);
--> statement-breakpoint
CREATE UNIQUE INDEX `orders_id_unique` ON `orders` (`id`);--> statement-breakpoint
CREATE INDEX `orders_closed` ON `orders` (`closed`,`art`);--> statement-breakpoint
CREATE INDEX `orders_project` ON `orders` (`project`);--> statement-breakpoint
CREATE TABLE `projects` (
	`name` text PRIMARY KEY NOT NULL,
	`scan` text NOT NULL,
	`reconciledAt` text
);
--> statement-breakpoint
CREATE TABLE `proposals` (
	`file` text PRIMARY KEY NOT NULL,
	`orderId` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `question_orders` (
	`questionId` integer NOT NULL,
	`orderId` text NOT NULL,
	PRIMARY KEY(`questionId`, `orderId`),
	FOREIGN KEY (`questionId`) REFERENCES `questions`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`orderId`) REFERENCES `orders`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `asked_about` ON `question_orders` (`orderId`);--> statement-breakpoint
CREATE TABLE `questions` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`kind` text NOT NULL,
	`cause` text NOT NULL,
	`project` text,
	`question` text NOT NULL,
	`context` text NOT NULL,
	`detail` text,
	`recommendation` text,
	`options` text NOT NULL,
	`words` text,
	`breaksProduction` integer DEFAULT false NOT NULL,
	`stopsAgent` text,
	`advisedAt` integer,
	`laterUntil` integer,
	`askedAt` integer NOT NULL,
	`closedAt` integer,
	`answer` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `questions_open_cause` ON `questions` (`cause`) WHERE "questions"."closedAt" is null;--> statement-breakpoint
CREATE INDEX `questions_closed` ON `questions` (`closedAt`);--> statement-breakpoint
CREATE TABLE `requests` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`kind` text NOT NULL,
	`project` text,
	`pid` integer NOT NULL,
	`askedAt` integer NOT NULL,
	`finishedAt` integer,
	`error` text
);
--> statement-breakpoint
CREATE TABLE `runs` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`orderId` text NOT NULL,
	`project` text NOT NULL,
	`mode` text NOT NULL,
	`flow` text NOT NULL,
	`covers` text NOT NULL,
	`status` text NOT NULL,
	`stage` text NOT NULL,
	`waiting` text,
	`branch` text,
	`worktree` text,
	`baseline` text,
	`base` text,
	`head` text,
	`message` text,
	`landed` text,
	`releasing` integer DEFAULT false NOT NULL,
	`delivery` text,
	`revertedBy` text,
	`handoff` text,
	`startedAt` integer NOT NULL,
	`restedAt` integer,
	FOREIGN KEY (`orderId`) REFERENCES `orders`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `runs_order` ON `runs` (`orderId`);--> statement-breakpoint
CREATE INDEX `runs_status` ON `runs` (`status`);--> statement-breakpoint
CREATE INDEX `runs_rested` ON `runs` (`restedAt`);--> statement-breakpoint
CREATE INDEX `runs_project` ON `runs` (`project`,`restedAt`);--> statement-breakpoint
CREATE INDEX `runs_worktree` ON `runs` (`worktree`);--> statement-breakpoint
CREATE TABLE `steps` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`runId` integer NOT NULL,
	`stage` text NOT NULL,
	`outcome` text,
	`head` text,
	`startedAt` integer NOT NULL,
	`endedAt` integer,
	`workedMs` integer DEFAULT 0 NOT NULL,
	FOREIGN KEY (`runId`) REFERENCES `runs`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
CREATE INDEX `steps_run` ON `steps` (`runId`);--> statement-breakpoint
CREATE INDEX `steps_started` ON `steps` (`startedAt`);