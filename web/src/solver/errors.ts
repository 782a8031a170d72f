// The ways in which a task ends without an answer.

import type { Remark } from "excover";

/** The input makes no sense. */
export class Refused extends Error {
  constructor(readonly remark: Remark) {
    super((remark.line ? `line ${remark.line}: ` : "") + remark.message + (remark.help ? ` (${remark.help})` : ""));
  }
}

/** The user, or a newer task, ended it. */
export class Cancelled extends Error {}

/** The worker died. The user has been told. */
export class Crashed extends Error {}
