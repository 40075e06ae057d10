ALTER TABLE "revisions" ADD COLUMN "patterns" jsonb DEFAULT '{}'::jsonb NOT NULL;--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "lessons" jsonb;--> statement-breakpoint
-- The evidence of an open draft's test submission had only the status of each request. It now has a rank and an answer.
UPDATE "runs" SET "test_submission" = jsonb_set("test_submission", '{evidence}',
	(("test_submission" -> 'evidence') - 'usedSocket' - 'wasSilent') || jsonb_build_object('newProse', '[]'::jsonb, 'requests', (
		SELECT coalesce(jsonb_agg(jsonb_strip_nulls(jsonb_build_object(
			'operation', '',
			'rank', CASE WHEN sent -> 'carriesForm' = 'true' THEN 'form' ELSE 'unclear' END,
			'isDocument', sent -> 'isDocument',
			'status', status,
			'answer', CASE
				WHEN status IS NULL OR status = 408 THEN 'broken'
				WHEN status >= 500 OR status = 409 THEN 'failed'
				WHEN status >= 400 THEN 'refused'
				WHEN status >= 300 THEN 'redirected'
				ELSE 'accepted' END
		))), '[]'::jsonb)
		FROM jsonb_array_elements("test_submission" -> 'evidence' -> 'requests') AS sent,
			LATERAL (SELECT (sent ->> 'status')::int AS status) AS answer
	))
)
WHERE "test_submission" -> 'evidence' -> 'requests' IS NOT NULL;--> statement-breakpoint
-- A write with no request on record had gone over a socket or by a GET, and is still not known to have sent nothing.
UPDATE "runs" SET "test_submission" = jsonb_set("test_submission", '{evidence,requests}',
	'[{"operation": "", "rank": "faint", "isDocument": false, "answer": "accepted"}]')
WHERE "written" <> 'no' AND "test_submission" -> 'evidence' -> 'requests' = '[]';
