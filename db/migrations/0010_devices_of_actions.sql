ALTER TABLE `drafts` ADD `arrived` text;--> statement-breakpoint
ALTER TABLE `pending_actions` ADD `device` integer;