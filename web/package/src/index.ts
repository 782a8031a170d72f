export { ExcoverError, type Remark } from "./error.js";
export * from "./packing.js";
export * from "./problem.js";
export type { Progress, SearchOptions } from "./search.js";
export * from "./sudoku.js";
export * from "./trace.js";
