// The formats that the pages read, and the package's advice on how to read a text.

export const FORMAT_NAMES = { dlx: "DLX", json: "JSON", csv: "CSV", tsv: "TSV", matrix: "Matrix" };

export type Format = keyof typeof FORMAT_NAMES;

export const looksLikeJson = (text: string): boolean => /^\s*\{\s*"/.test(text);

/** In a remark's help, a property of a `ProblemFile` with its value, such as `decimal: "comma"`. */
export const ADVICE = /`(format|encoding|decimal|header|emptyCost|cost|repeats): "?([^`"]*)"?`/g;

/** The same for rules of a list, such as `each: ["Day=1"]`, with all that follows them. */
export const RULE_ADVICE = /`each: (\[.*?"\])[^`]*`.*/s;
