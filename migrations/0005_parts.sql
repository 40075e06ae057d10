CREATE TABLE "receipt_pictures" (
	"run_id" text NOT NULL,
	"step_id" text NOT NULL,
	"jpeg_base64" text NOT NULL,
	"taken_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "receipt_pictures_run_id_step_id_pk" PRIMARY KEY("run_id","step_id")
);
--> statement-breakpoint
ALTER TABLE "runs" ALTER COLUMN "checkpoint" SET DATA TYPE json;--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "lists" json;--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "parent_id" text;--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "part" json;--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "is_unapproved" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "was_cancelled" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "receipt_pictures" ADD CONSTRAINT "receipt_pictures_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."runs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "receipt_pictures_taken" ON "receipt_pictures" USING btree ("taken_at");--> statement-breakpoint
CREATE INDEX "runs_parts" ON "runs" USING btree ("parent_id") WHERE parent_id is not null;--> statement-breakpoint
CREATE INDEX "runs_half_done" ON "runs" USING btree ("wbt_id","created_at") WHERE written <> 'no' and status <> 'succeeded';