import type { EventBatch } from '../server/protocol/rpc.ts';

/** The little that the extension must know about the open conversation's turn. */
export class TurnWatch {
  isRunning = false;
  private readonly unanswered = new Set<string>();

  get waitingApprovals(): number {
    return this.unanswered.size;
  }

  clear(): void {
    this.isRunning = false;
    this.unanswered.clear();
  }

  observe({ reset, events }: EventBatch): void {
    if (reset) this.clear();
    for (const event of events) {
      switch (event.type) {
        case 'turn':
          this.isRunning = true;
          break;
        case 'approval':
          this.unanswered.add(event.callId);
          break;
        case 'tool-start':
        case 'tool-result':
          this.unanswered.delete(event.callId);
          break;
        case 'end':
          this.clear();
          break;
      }
    }
  }
}
