ALTER TABLE "runs" ALTER COLUMN "checkpoint" SET DATA TYPE json;--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "lists" json;--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "parent_id" text;--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "part" json;--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "is_unapproved" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "was_cancelled" boolean DEFAULT false NOT NULL;--> statement-breakpoint
CREATE INDEX "runs_parts" ON "runs" USING btree ("parent_id") WHERE parent_id is not null;--> statement-breakpoint
CREATE INDEX "runs_half_done" ON "runs" USING btree ("wbt_id","created_at") WHERE written <> 'no' and status <> 'succeeded';