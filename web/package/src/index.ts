export * from "./burrtools.js";
export * from "./cards.js";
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
export { type BestOptions, type Objective, optimize, type OptimizeOptions, type Optimum } from "./optimize.js";
export * from "./packing.js";
export type {
  Axis,
  Copies,
  Grid,
  PackingData,
  PackingGoal,
  PackingInput,
  PieceData,
  PieceRules,
  PieceSet,
} from "./packing-input.js";
export * from "./problem.js";
export type { Progress, SearchOptions } from "./search.js";
export type { Solution, Table } from "./solution.js";
export * from "./sudoku.js";
export * from "./trace.js";
