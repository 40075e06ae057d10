export const SCHEDULE_OPERATIONS = [] as const;
