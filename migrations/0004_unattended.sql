CREATE TABLE "watched_data" (
	"schedule_id" text PRIMARY KEY NOT NULL,
	"data" json NOT NULL
);
--> statement-breakpoint
ALTER TABLE "batches" ADD COLUMN "options" json;--> statement-breakpoint
ALTER TABLE "batches" ADD COLUMN "acknowledged" boolean DEFAULT true NOT NULL;--> statement-breakpoint
ALTER TABLE "firings" ADD COLUMN "changes" json;--> statement-breakpoint
ALTER TABLE "schedules" ADD COLUMN "dismissed_until" timestamp with time zone;--> statement-breakpoint
ALTER TABLE "accounts" ADD COLUMN "failed_tries" integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "accounts" ADD COLUMN "doubt" text;--> statement-breakpoint
ALTER TABLE "clients" ADD COLUMN "is_suspended" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "console_logins" ADD COLUMN "is_suspended" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "problems" ADD COLUMN "kind" text DEFAULT 'run' NOT NULL;--> statement-breakpoint
ALTER TABLE "recipients" ADD COLUMN "is_suspended" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "resumes_at" timestamp with time zone;--> statement-breakpoint
ALTER TABLE "watched_data" ADD CONSTRAINT "watched_data_schedule_id_schedules_id_fk" FOREIGN KEY ("schedule_id") REFERENCES "public"."schedules"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "problems_stories" ON "problems" USING btree ("created_at") WHERE kind <> 'run';--> statement-breakpoint
-- A schedule goes on comparing with the data of which it kept only a digest.
INSERT INTO watched_data (schedule_id, data)
SELECT DISTINCT ON (s.id) s.id, r.result -> 'data'
FROM schedules s JOIN firings f ON f.schedule_id = s.id JOIN runs r ON r.id = f.run_id
WHERE s.data_digest IS NOT NULL AND s.removed_at IS NULL AND f.news IS NOT NULL AND r.status = 'succeeded'
	AND r.result -> 'data' IS NOT NULL AND r.result -> 'errors' IS NULL
	AND NOT coalesce((r.result -> 'lists')::jsonb @> '[{"end":"unknown"}]', false)
ORDER BY s.id, f.due_at DESC;--> statement-breakpoint
ALTER TABLE "schedules" DROP COLUMN "data_digest";--> statement-breakpoint
-- A problem that was opened for a run shares that run's transaction, and so its time.
UPDATE problems p SET kind = 'need'
WHERE NOT EXISTS (SELECT 1 FROM runs r WHERE r.problem_id = p.id AND r.created_at = p.created_at);--> statement-breakpoint
UPDATE problems SET kind = 'runs' WHERE kind = 'run' AND id IN (
	SELECT problem_id FROM runs WHERE NOT dry_run GROUP BY problem_id HAVING count(*) > 1
	UNION SELECT problem_id FROM problem_events WHERE kind = 'note'
);--> statement-breakpoint
UPDATE problems SET solution_summary = NULL WHERE status = 'open' AND solution_summary IS NOT NULL;--> statement-breakpoint
UPDATE accounts SET failed_tries = 1 WHERE refusal IS NOT NULL;--> statement-breakpoint
-- An account that was marked "by hand" and still had its password signed in with that, and goes on doing so.
UPDATE accounts SET by_hand = false WHERE browser = 'managed' AND refusal IS NULL
	AND EXISTS (SELECT 1 FROM secrets WHERE account_id = accounts.id AND name = 'password')
	AND (sign_in ->> 'password_only' = 'true'
		OR EXISTS (SELECT 1 FROM secrets WHERE account_id = accounts.id AND name = 'username'));
