import type { Finding } from '../../config/document.ts';
import { parseRecord } from '../../config/steering/record.ts';
import { checkToml } from '../../config/steering/toml-files.ts';
import type { SteeringSubject } from './subject.ts';

export async function checkSteering({ format, path, text }: SteeringSubject): Promise<Finding[]> {
  if (format === 'record') return parseRecord(path, text).findings;
  if (format === 'policy') return (await import('./cedar.ts')).cedarFindings(text);
  return (await checkToml(format, text)).findings;
}
