/** What is sent to a language model, and what it answers. */

export interface ModelTool {
  name: string;
  description: string;
  inputSchema: object;
}

export interface Choice {
  tool: string;
  /** As the model wrote it: it need not be an object. */
  input: unknown;
}

export type ChatEntry = { person: string } | { model: string } | (Choice & { result: object });

export interface Question {
  instructions: string;
  chat: readonly ChatEntry[];
  tools?: readonly ModelTool[];
  signal?: AbortSignal;
}

export interface Completion {
  text: string;
  choice?: Choice;
}
