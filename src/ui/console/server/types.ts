/** All that the console takes from the server's source. Types only: none of that code may reach a browser. */
export type { DownloadedFile } from '../../../base/downloaded-file.js';
export type { PageState, Report, WatcherMessage } from '../../../browser/live/messages.js';
export type { Topic } from '../../../channels/http/updates.js';
export type { Failure } from '../../../operations/failure.js';
export type { ArgumentsOf, BodyOf, OperationName } from '../../../operations/list.js';
export type { Reply } from '../../../operations/operation.js';
export type { Tool as AgentTool } from '../../../operations/tools.js';
export type { RequestView } from '../../../requests/requests.js';
export type { RequestKind, RunStatus } from '../../../store/records.js';
