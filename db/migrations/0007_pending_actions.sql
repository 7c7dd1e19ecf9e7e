CREATE TABLE `pending_actions` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`action` text NOT NULL,
	`subject` text NOT NULL,
	`orders` text NOT NULL,
	`title` text NOT NULL,
	`setsOff` text NOT NULL,
	`covers` text NOT NULL,
	`dueAt` integer NOT NULL,
	`state` text NOT NULL,
	`result` text,
	`endedAt` integer
);
--> statement-breakpoint
CREATE UNIQUE INDEX `pending_actions_subject` ON `pending_actions` (`subject`) WHERE "pending_actions"."state" = 'pending';