// Fetches and converts the weights ahead of the tests, which would otherwise wait for that.
import { obtainWeights } from '../support/weights.ts';

await obtainWeights();
