// What the Steering page and the extension say to each other. Types only: both sides import this.
import type { Method, Outcome, ServerRequests } from '../../server/protocol/rpc.ts';
import type { InWindow, SteeringRequests } from '../../server/protocol/steering-requests.ts';
import type { Folder } from '../messages.ts';

/** What the extension carries out itself. */
export interface EditorIntents {
  ready: Method<object, Outcome>;
  'review-branch': Method<{ branch: string; title: string }, Outcome>;
  'show-published': Method<{ path: string }, Outcome>;
  'open-file': Method<{ path: string; line: number }, Outcome>;
  'open-link': Method<{ url: string }, Outcome>;
  /** With no answer, the person cancelled. */
  'pick-repository': Method<object, Outcome & { location?: string }>;
  'pick-turn': Method<object, Outcome & { turn?: string; project?: string }>;
}

export type Intents = EditorIntents & Pick<ServerRequests, keyof SteeringRequests>;

/** The extension adds the window's folders. */
export type ParamsOf<Name extends keyof Intents> = Omit<Intents[Name]['params'], keyof InWindow> & {
  folder?: string;
};

export interface ToExtension {
  id: number;
  name: keyof Intents;
  params: object;
}

export type Screen = 'steering' | 'import';

export type Update =
  | { type: 'show'; screen: Screen }
  | { type: 'folders'; folders: Folder[] }
  /** `shown`: the page came into view. `moved`: a branch moved on this machine. */
  | { type: 'refresh'; cause: 'shown' | 'moved' };

export type ToPage = Update | { type: 'outcome'; id: number; outcome: Outcome };
