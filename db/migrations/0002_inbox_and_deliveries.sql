CREATE TABLE `channel_states` (
	`channel` text PRIMARY KEY NOT NULL,
	`sentAt` integer,
	`failure` text
);
--> statement-breakpoint
CREATE TABLE `deliveries` (
	`questionId` integer NOT NULL,
	`channel` text NOT NULL,
	`state` text NOT NULL,
	PRIMARY KEY(`questionId`, `channel`)
);
--> statement-breakpoint
CREATE TABLE `ledger_edits` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`file` text NOT NULL,
	`project` text NOT NULL,
	`commit` text NOT NULL,
	`diff` text NOT NULL,
	`changes` text NOT NULL,
	`problem` text,
	`at` integer NOT NULL,
	`closed` text
);
--> statement-breakpoint
CREATE TABLE `mail_notes` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`key` text NOT NULL,
	`sender` text NOT NULL,
	`subject` text NOT NULL,
	`text` text NOT NULL,
	`remarks` text NOT NULL,
	`receivedAt` integer NOT NULL,
	`closedAt` integer,
	`orderId` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `mail_notes_key_unique` ON `mail_notes` (`key`);--> statement-breakpoint
CREATE INDEX `mail_notes_closed` ON `mail_notes` (`closedAt`);--> statement-breakpoint
CREATE TABLE `rejects` (
	`file` text PRIMARY KEY NOT NULL,
	`reason` text NOT NULL,
	`at` integer NOT NULL,
	`reported` integer DEFAULT false NOT NULL,
	`dismissed` integer DEFAULT false NOT NULL
);
--> statement-breakpoint
ALTER TABLE `proposals` ADD `seen` integer DEFAULT false NOT NULL;