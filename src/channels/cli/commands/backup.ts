import type { Commands } from '../context.js';

export const backupCommands: Commands = () => undefined;
