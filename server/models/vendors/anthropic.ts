import { createAnthropic } from '@ai-sdk/anthropic';
import type { Connect } from './connection.ts';

export const connect: Connect = ({ id, baseUrl, key }, fetch) =>
  createAnthropic({ baseURL: baseUrl, apiKey: key, fetch })(id);
