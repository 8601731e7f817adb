import type { Outcome } from '../../server/protocol/rpc.ts';
import { linkThrough } from '../link.ts';
import type { Intents, ParamsOf, ToExtension, Update } from './messages.ts';

const link = linkThrough<Omit<ToExtension, 'id'>, Outcome, Update>(acquireVsCodeApi());

export const ask = <Name extends keyof Intents>(
  name: Name,
  params: ParamsOf<Name>,
): Promise<Intents[Name]['result']> => link.request({ name, params });

export const { listen } = link;
