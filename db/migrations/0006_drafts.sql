CREATE TABLE `drafts` (
	`key` text PRIMARY KEY NOT NULL,
	`value` text,
	`version` integer NOT NULL,
	`savedBy` text,
	`sent` text,
	`at` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `drafts_version_unique` ON `drafts` (`version`);