CREATE TABLE "account_grants" (
	"client" text NOT NULL,
	"wbt_id" text NOT NULL,
	"account" text NOT NULL,
	CONSTRAINT "account_grants_client_wbt_id_account_pk" PRIMARY KEY("client","wbt_id","account")
);
--> statement-breakpoint
CREATE TABLE "receipt_pictures" (
	"run_id" text NOT NULL,
	"step_id" text NOT NULL,
	"jpeg_base64" text NOT NULL,
	"taken_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "receipt_pictures_run_id_step_id_pk" PRIMARY KEY("run_id","step_id")
);
--> statement-breakpoint
DROP INDEX "runs_key";--> statement-breakpoint
ALTER TABLE "runs" ALTER COLUMN "checkpoint" SET DATA TYPE json;--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "account" text;--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "is_of_rows" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "lists" json;--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "parent_id" text;--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "part" json;--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "is_unapproved" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "was_cancelled" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "account_grants" ADD CONSTRAINT "account_grants_wbt_id_wbts_id_fk" FOREIGN KEY ("wbt_id") REFERENCES "public"."wbts"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "account_grants" ADD CONSTRAINT "account_grants_account_accounts_name_fk" FOREIGN KEY ("account") REFERENCES "public"."accounts"("name") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "receipt_pictures" ADD CONSTRAINT "receipt_pictures_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "public"."runs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "receipt_pictures_taken" ON "receipt_pictures" USING btree ("taken_at");--> statement-breakpoint
CREATE INDEX "runs_parts" ON "runs" USING btree ("parent_id") WHERE parent_id is not null;--> statement-breakpoint
CREATE INDEX "runs_half_done" ON "runs" USING btree ("wbt_id","created_at") WHERE written <> 'no' and status <> 'succeeded';--> statement-breakpoint
CREATE UNIQUE INDEX "runs_key" ON "runs" USING btree ("wbt_id","idempotency_key",coalesce(account, '')) WHERE idempotency_key is not null and (finished_at is null or written <> 'no');