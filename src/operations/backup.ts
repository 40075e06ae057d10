export const BACKUP_OPERATIONS = [] as const;
