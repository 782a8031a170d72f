export { ExcoverError, type Remark } from "./error.js";
export {
  type Columns,
  type FileContents,
  type Format,
  readSheet,
  type Sheet,
  sheetNames,
  tableColumns,
} from "./files.js";
export * from "./optimize.js";
export * from "./packing.js";
export * from "./problem.js";
export type { Progress, SearchOptions } from "./search.js";
export type { Solution, Table } from "./solution.js";
export * from "./sudoku.js";
export * from "./trace.js";
