ALTER TABLE "runs" ADD COLUMN "test_submission" jsonb;--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "plan_steps" jsonb;--> statement-breakpoint
CREATE INDEX "runs_tests" ON "runs" USING btree ("wbt_id") WHERE test_submission is not null;--> statement-breakpoint
CREATE INDEX "runs_of_plans" ON "runs" USING btree ("site") WHERE plan_steps is not null;--> statement-breakpoint
-- A draft listed its test submissions in state.sent. Each run now holds its own key and evidence.
UPDATE "runs" SET
	"idempotency_key" = "drafts"."id" || ' ' || sent.key,
	"test_submission" = (sent.value - 'run_id') || jsonb_build_object('draft_id', "drafts"."id", 'key', sent.key)
FROM "drafts", jsonb_each("drafts"."state" -> 'sent') AS sent
WHERE "runs"."id" = sent.value ->> 'run_id';--> statement-breakpoint
UPDATE "drafts" SET "state" = "state" - 'sent' WHERE "state" -> 'sent' IS NOT NULL;--> statement-breakpoint
-- The attempts at extraction plans stood in meta, under "attempts CLIENT SITE". Each run now holds its places in them.
UPDATE "runs" SET "plan_steps" = placed.steps
FROM (
	SELECT step.run_id, jsonb_agg((attempt.value - 'runs') || jsonb_build_object(
		'attempt', 'try_' || left(md5("meta"."key" || ' ' || attempt.number), 16),
		'client', substring("meta"."key" FROM '^attempts (.*) [^ ]+$'),
		'position', step.number
	)) AS steps
	FROM (SELECT * FROM "meta" WHERE "key" LIKE 'attempts %' OFFSET 0) AS "meta",
		jsonb_array_elements("meta"."value") WITH ORDINALITY AS attempt(value, number),
		jsonb_array_elements_text(attempt.value -> 'runs') WITH ORDINALITY AS step(run_id, number)
	GROUP BY step.run_id
) AS placed
WHERE "runs"."id" = placed.run_id;--> statement-breakpoint
DELETE FROM "meta" WHERE "key" LIKE 'attempts %';
