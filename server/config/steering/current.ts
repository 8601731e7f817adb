import type { Environment } from '../../core/paths.ts';
import { repositoryIdsOf } from '../../workspace/repository-id.ts';
import type { SteeringLocation } from './location.ts';
import type { Opening } from './open.ts';
import { readSteering, type Steering } from './published.ts';

export function currentSteering(
  location: SteeringLocation,
  project: string | undefined,
  _env: Environment,
  _opening: Opening,
): Promise<Steering | undefined> {
  return readSteering(location.folder, project ? repositoryIdsOf(project) : ['']);
}
