// The page's end of a worker.

import type { Remark } from "excover";

import { warn } from "../shell/notice";
import { Cancelled, Crashed, Refused } from "./errors";
import type { Progress, Tasks } from "./tasks";

export interface Order {
  id: number;
  task: keyof Tasks;
  input: unknown[];
}

export type Report = { id: number } & (
  { value: unknown } | { progress: Progress } | { refused: Remark } | { crashed: string }
);

interface Waiting {
  resolve: (value: never) => void;
  reject: (error: Error) => void;
  onProgress?: (progress: Progress) => void;
}

/** A worker that is started when it is needed, and again after it is cancelled or crashes. */
export class Solver {
  private worker?: Worker;
  private readonly waiting = new Map<number, Waiting>();
  private orders = 0;

  run<K extends keyof Tasks>(task: K, input: Parameters<Tasks[K]>, onProgress?: (progress: Progress) => void) {
    const order: Order = { id: this.orders++, task, input };
    (this.worker ??= this.start()).postMessage(order);
    return new Promise<Awaited<ReturnType<Tasks[K]>>>((resolve, reject) => {
      this.waiting.set(order.id, { resolve, reject, onProgress });
    });
  }

  /** Ends all tasks under way. Ending the worker with them stops even those that never pause, and frees their memory. */
  cancel(): void {
    if (this.waiting.size > 0) this.end(new Cancelled());
  }

  private start(): Worker {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<Report>) => worker === this.worker && this.receive(data);
    worker.onerror = (event) => {
      event.preventDefault();
      if (worker === this.worker) this.crash(event.message || "it could not be loaded");
    };
    return worker;
  }

  private receive(report: Report): void {
    const waiting = this.waiting.get(report.id);
    if ("progress" in report) return waiting?.onProgress?.(report.progress);
    if ("crashed" in report) return this.crash(report.crashed);
    this.waiting.delete(report.id);
    if ("refused" in report) waiting?.reject(new Refused(report.refused));
    else waiting?.resolve(report.value as never);
  }

  private crash(why: string): void {
    warn(`The solver crashed (${why}) and was restarted. Nothing of yours is lost: try again.`);
    this.end(new Crashed(why));
  }

  private end(error: Error): void {
    this.worker?.terminate();
    this.worker = undefined;
    this.waiting.forEach(({ reject }) => reject(error));
    this.waiting.clear();
  }
}
