// What the benchmarks share.

export function setting(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`Set ${name}: see docs/benchmarks/web.md.`);
  return value;
}

/** Prints a summary of some times in milliseconds. */
export function report(what: string, times: number[]): void {
  const sorted = times.toSorted((one, other) => one - other);
  const at = (share: number) => Number(sorted[Math.floor(share * (sorted.length - 1))].toPrecision(2));
  console.log(`${what}: median ${at(0.5)} ms, 95% ${at(0.95)} ms, most ${at(1)} ms, of ${sorted.length}`);
}
