// Pasted text has no extension to go by, so an error may only mean that it is read in the wrong format.

import { ExcoverError, inspect, type ProblemFile, type Remark, tableColumns } from "excover";

import { ADVICE, type Format } from "./formats";

interface Reading {
  /** The line at which the text is refused, or Infinity if it is not. */
  reach: number;
  remarks: Remark[];
  /** Whether it is read, with nothing that looks wrong. */
  clean: boolean;
}

async function tryReading(problem: ProblemFile): Promise<Reading> {
  try {
    const { options, starved, warnings } = await inspect(problem);
    return { reach: Infinity, remarks: warnings, clean: options > 0 && starved.length + warnings.length === 0 };
  } catch (error) {
    if (!(error instanceof ExcoverError)) throw error;
    return { reach: error.remark.line ?? 0, remarks: [error.remark], clean: false };
  }
}

/** Another format that suits a text better than its own, if there is one. */
export async function betterFormat(problem: ProblemFile & { text: string }): Promise<Format | undefined> {
  const { text } = problem;
  const own = await tryReading(problem);
  if (own.remarks.length === 0) return undefined;
  const table = /^.*\t/.test(text) ? "tsv" : "csv";
  const ownIsTable = problem.format === "csv" || problem.format === "tsv";
  let isTable = false;
  for (const format of ["dlx", "json", table, "matrix"] as const) {
    if (format === problem.format || (format === table && ownIsTable)) continue;
    const { clean, reach } = await tryReading({ text, format });
    if (clean) return format;
    // A table may have faults of its own. It is known by a header that is accepted, and by being read as far.
    // A list is refused at its header until it has rules.
    if (format !== table || own.reach === Infinity) continue;
    isTable = (reach > 1 && reach >= own.reach) || (await tableColumns({ text, format })).list !== null;
  }
  const advice = own.remarks.flatMap(({ help = "" }) => [...help.matchAll(ADVICE)]);
  const advised = advice.find(([, property]) => property === "format")?.[2] as Format | undefined;
  return advised ?? (isTable ? table : undefined);
}
