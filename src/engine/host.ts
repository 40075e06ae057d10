import type { DownloadedFile } from '../base/downloaded-file.js';
import type { Secret } from '../base/secret.js';
import type { Reading } from '../decide/same-value.js';
import type { Step } from '../definition/steps.js';

export type SecretName = 'username' | 'password';

export interface FieldToSend {
  field: string;
  value: Reading;
  /** In a preview: whether the tool has filled it in, or the page, in sight or hidden. */
  from?: 'tool' | 'page' | 'hidden';
}

export interface FilePlace {
  /** Lends a private folder for the browser to write into, and removes it afterwards. */
  withInbox<T>(use: (folder: string) => Promise<T>): Promise<T>;
  /** Keeps a copy, under a name that is made safe and free. */
  keep(path: string, name: string, isForOwner: boolean): Promise<DownloadedFile>;
}

/** What the engine is handed by whoever runs it. It has no other way to the owner, the vault or the database. */
export interface Host {
  mayAct(origin: string): Promise<boolean>;
  /** The real path of a file that may be uploaded, or why it may not. */
  uploadPath(path: string): Promise<{ path: string } | { problem: string }>;
  files: FilePlace;
  /** Given only to a sign-in. */
  secret?(name: SecretName, origin: string): Promise<Secret>;
  /** Opens the sealed values in a parameter, which are masked from then on. */
  unseal<T>(value: T): Promise<T>;
  /** A step is about to type this input into a password box. */
  noteSecret?(input: string): Promise<void>;
  /** Reads the site's cookies and storage as they are now, so that their tokens are masked. */
  learnTokens(): Promise<void>;
  /** Tells whether an earlier run has returned the row of this list that has a key. */
  delivered?(list: string): Promise<(key: string) => boolean>;
  /** `isSuspicious` says that a step has failed or found nothing, so that a hint is enough. */
  isSignedOut?(isSuspicious: boolean): Promise<boolean>;
  /** Returns once the site asks for no wait. Throws if the page that is open, and is to be used, is its request for one. */
  awaitSite?(usesPage: boolean): Promise<void>;
  /** After a failure: true, once the wait is over, if the site had asked for one. */
  isWorthAnotherTry?(): Promise<boolean>;
  /** Throws if the page shows that someone other than the account's person is signed in. */
  requireSamePerson?(): Promise<void>;
  /** Whether a draft that a page restores is kept out of its form. In a tab that the owner has lent, it is meant. */
  setsDraftsAside?: boolean;
  /** Gives the page to the owner until `isOver`. Without it, puzzles are not looked for. */
  handOver?(why: string, isOver: () => Promise<boolean>): Promise<void>;
  /** The names of the buttons that will write. A puzzle beside one of them is part of the form, and not a wall. */
  writeButtons?(): string[];
  /** Another address to open in place of this one. */
  addressFor?(url: string): string;
  /** The last thing before a write. `send` may be answered only once the intent is on disk. */
  beforeWrite(step: Step, fields: FieldToSend[]): Promise<'send' | 'hold'>;
  /** Resolves once it is on disk that a step which is no declared write sends what may be one. */
  beforeUndeclared?(stepId: string): Promise<void>;
}
