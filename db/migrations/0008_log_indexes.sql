CREATE INDEX `events_type` ON `events` (`type`,`at`);--> statement-breakpoint
CREATE INDEX `jobs_project` ON `jobs` (`project`,`endedAt`);