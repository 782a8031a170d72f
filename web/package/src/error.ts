/** An error or a warning about some input. */
export interface Remark {
  message: string;
  /** The line, from 1, if the input was text. */
  line?: number;
  /** The column in characters, from 1. */
  column?: number;
  /** What to do about it. */
  help?: string;
  /** If it is about one of a list's tables of `bounds`: the index of that table. */
  bounds?: number;
}

/** Input that makes no sense, or a request that can't be met. */
export class ExcoverError extends Error {
  override readonly name = "ExcoverError";
  /** What is wrong and where, apart. `message` has it all in one. */
  readonly remark: Remark;

  constructor(remark: Remark) {
    const place = remark.line === undefined ? "" : `line ${remark.line}, column ${remark.column}: `;
    const table = remark.bounds === undefined ? "" : `bounds[${remark.bounds}], `;
    super(table + place + remark.message + (remark.help ? ` (${remark.help})` : ""));
    this.remark = remark;
  }
}
