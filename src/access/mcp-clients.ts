import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { applyEdits, modify, type ParseError, parse } from 'jsonc-parser';
import { configFolder } from '../base/desktop.js';
import { headline, WbtError } from '../base/errors.js';
import { readIfPresent, writeAtomically } from '../base/files.js';
import type { Home } from '../base/home.js';
import { ENTRY_FILE } from '../base/installation.js';
import { findProgram } from '../base/programs.js';

export interface McpClient {
  name: string;
  title: string;
  isInstalled(): boolean;
  /** Where its lines go. Without a file, they are a command. */
  file?(): string;
  lines(home: Home): string;
  connect(home: Home): Promise<string>;
}

const COMMAND_MS = 30_000;

/** What a person would do by hand. */
export function instructionsFor({ file, lines }: McpClient, home: Home): string {
  return `${file ? `Add to ${file()}` : 'Run'}:\n${lines(home)}`;
}

/** Full paths and the home, since a client starts its servers without the shell's environment. */
export function stdioEntry(home: Home): { command: string; args: string[]; env: Record<string, string> } {
  return { command: process.execPath, args: [ENTRY_FILE, 'mcp'], env: { WBT_HOME: home.root } };
}

export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

function settingsFolder(): string {
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support');
  return process.env.APPDATA || configFolder();
}

/** Changes only our own entry; comments and the other servers stay as they are. */
function addToFile(path: string, key: string, entry: object): void {
  const text =
    readIfPresent(path)
      ?.replace(/^\ufeff/, '')
      .trim() || '{}';
  const errors: ParseError[] = [];
  parse(text, errors, { allowTrailingComma: true });
  if (errors.length > 0)
    throw new WbtError(
      'conflict',
      `${path} is not valid JSON, so it was left as it is.`,
      'Mend it, and run setup again.',
    );
  const edited = applyEdits(
    text,
    modify(text, [key, 'wbt'], entry, { formattingOptions: { insertSpaces: true, tabSize: 2 } }),
  );
  mkdirSync(dirname(path), { recursive: true });
  if (existsSync(path)) writeAtomically(realpathSync(path), `${edited}\n`, statSync(path).mode);
  else writeAtomically(path, `${edited}\n`);
}

function byFile(name: string, title: string, path: () => string, key: string, extra: object = {}): McpClient {
  return {
    name,
    title,
    isInstalled: () => existsSync(dirname(path())),
    file: path,
    lines: (home) => JSON.stringify({ [key]: { wbt: { ...extra, ...stdioEntry(home) } } }),
    async connect(home) {
      addToFile(path(), key, { ...extra, ...stdioEntry(home) });
      return `${title} is connected, in ${path()}. Restart it.`;
    },
  };
}

function claudeArguments(home: Home): string[] {
  return ['mcp', 'add-json', '--scope', 'user', 'wbt', JSON.stringify({ type: 'stdio', ...stdioEntry(home) })];
}

/** What the program complained of, if it failed. */
function complaintOf(program: string, args: string[]): Promise<string | undefined> {
  return new Promise((resolve) => {
    execFile(program, args, { timeout: COMMAND_MS }, (error, _stdout, stderr) =>
      resolve(error ? stderr.trim() || headline(error) : undefined),
    ).stdin?.end();
  });
}

const claudeCode: McpClient = {
  name: 'claude-code',
  title: 'Claude Code',
  isInstalled: () => findProgram('claude') !== undefined,
  lines: (home) => ['claude', ...claudeArguments(home)].map(shellWord).join(' '),
  async connect(home) {
    const byHand = instructionsFor(claudeCode, home);
    const claude = findProgram('claude');
    if (!claude) throw new WbtError('not_found', 'The "claude" command is not on PATH.', byHand);
    // It refuses to add a name that it has.
    await complaintOf(claude, ['mcp', 'remove', '--scope', 'user', 'wbt']);
    const complaint = await complaintOf(claude, claudeArguments(home));
    if (complaint) throw new WbtError('conflict', `Claude Code refused: ${complaint}`, byHand);
    return 'Claude Code is connected. Start a new conversation there.';
  },
};

export const MCP_CLIENTS: McpClient[] = [
  claudeCode,
  byFile(
    'claude-desktop',
    'Claude Desktop',
    () => join(settingsFolder(), 'Claude', 'claude_desktop_config.json'),
    'mcpServers',
  ),
  byFile('cursor', 'Cursor', () => join(homedir(), '.cursor', 'mcp.json'), 'mcpServers'),
  byFile('vscode', 'VS Code', () => join(settingsFolder(), 'Code', 'User', 'mcp.json'), 'servers', { type: 'stdio' }),
];

/** The form that most other clients take. */
export function commonLines(home: Home): string {
  return JSON.stringify({ mcpServers: { wbt: stdioEntry(home) } });
}
