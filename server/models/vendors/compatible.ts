import { createOpenAICompatible, type MetadataExtractor } from '@ai-sdk/openai-compatible';
import { isRecord } from '../../core/text.ts';
import type { Connect } from './connection.ts';

/** Ollama signs each chunk, whatever its entry is called and wherever it listens. */
const metadataExtractor: MetadataExtractor = {
  extractMetadata: async () => undefined,
  createStreamExtractor() {
    let isOllama = false;
    return {
      processChunk(chunk) {
        isOllama ||= isRecord(chunk) && chunk.system_fingerprint === 'fp_ollama';
      },
      buildMetadata: () => (isOllama ? { server: { isOllama } } : undefined),
    };
  },
};

export const connect: Connect = ({ id, label, baseUrl, key, headers }, fetch) =>
  createOpenAICompatible({
    name: label,
    baseURL: baseUrl,
    apiKey: key,
    headers,
    includeUsage: true,
    metadataExtractor,
    fetch,
  })(id);
