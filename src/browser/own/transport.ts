/** One message of the DevTools protocol: a command, its reply, or an event. */
export interface Message {
  id?: number;
  sessionId?: string;
  method?: string;
  params?: Record<string, unknown>;
  result?: Record<string, unknown>;
  error?: { message: string };
}

/** Carries messages to and from the owner's Chrome, by whatever way. */
export interface Transport {
  /** It cannot open Chrome's own pages. */
  readonly isForWebPagesOnly?: boolean;
  send(message: Message): void;
  close(): void;
  onmessage?: (message: Message) => void;
  onclose?: () => void;
}
