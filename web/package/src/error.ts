/** An error or a warning about some input. */
export interface Remark {
  message: string;
  /** The line, from 1, if the input was text. */
  line?: number;
  /** The column in characters, from 1. */
  column?: number;
  /** What to do about it. */
  help?: string;
}

/** Input that makes no sense, or a request that can't be met. */
export class ExcoverError extends Error {
  override readonly name = "ExcoverError";
  /** What is wrong and where, apart. `message` has it all in one. */
  readonly remark: Remark;

  constructor(remark: Remark) {
    const place = remark.line === undefined ? "" : `line ${remark.line}, column ${remark.column}: `;
    super(place + remark.message + (remark.help ? ` (${remark.help})` : ""));
    this.remark = remark;
  }
}
