import { afterTest } from '../../support/oxagen.ts';

/** Until the test ends, this process says that it is on another system. */
export function pretendPlatform(platform) {
  const real = Object.getOwnPropertyDescriptor(process, 'platform');
  Object.defineProperty(process, 'platform', { value: platform });
  afterTest(() => Object.defineProperty(process, 'platform', real));
}

/** Node's arguments for the same in another process. */
export const pretending = (platform) => [
  `--import=data:text/javascript,Object.defineProperty(process,'platform',{value:'${platform}'})`,
];
