export const BATCH_OPERATIONS = [] as const;
