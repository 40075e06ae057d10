import type { Commands } from '../context.js';

export const scheduleCommands: Commands = () => undefined;
