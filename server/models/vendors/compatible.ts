import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import type { Connect } from './connection.ts';

export const connect: Connect = ({ id, label, baseUrl, key, headers }, fetch) =>
  createOpenAICompatible({
    name: label,
    baseURL: baseUrl,
    apiKey: key,
    headers,
    includeUsage: true,
    fetch,
  })(id);
