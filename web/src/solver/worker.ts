// The worker's end: every call into the package is made here.

import { ExcoverError } from "excover";

import type { Order, Report } from "./client";
import { tasks } from "./tasks";

const send = (report: Report) => postMessage(report);

async function carryOut({ id, task, input }: Order): Promise<void> {
  try {
    const work = tasks((progress) => send({ id, progress }))[task] as (...input: unknown[]) => Promise<unknown>;
    send({ id, value: await work(...input) });
  } catch (error) {
    send(error instanceof ExcoverError ? { id, refused: error.remark } : { id, crashed: String(error) });
  }
}

addEventListener("message", ({ data }: MessageEvent<Order>) => void carryOut(data));
