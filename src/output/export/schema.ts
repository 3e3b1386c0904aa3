// The columns of a table and their types, inferred from its rows.
import { stringifyWithBigInts } from "../../core/json.js";

/** Pairs of a column name and a value, in column order. The names are distinct. */
export type Row = (readonly [name: string, value: unknown])[];
export type Scalar = string | number | boolean | null;
/** The names are Parquet's. */
export type ColumnType = "BOOLEAN" | "INT32" | "DOUBLE" | "STRING";

export interface Column {
  name: string;
  /** The column's index in order of discovery. Unlike its position in the table, it never changes. */
  id: number;
  /** The narrowest type that holds every value so far. Absent while all values are null. */
  type?: ColumnType;
}

/** A schema that grows to fit each row that it encodes. */
export class TableSchema {
  /** The columns in output order. */
  readonly columns: Column[] = [];
  readonly #columnsByName = new Map<string, Column>();

  constructor(initialNames: readonly string[]) {
    this.encodeRow(initialNames.map((name) => [name, null]));
  }

  /** Returns the row's values indexed by column id. A new column is inserted after its predecessor in this row. */
  encodeRow(row: Row): Scalar[] {
    const values: Scalar[] = [];
    let previous: Column | undefined;
    for (const [name, value] of row) {
      const column = this.#columnsByName.get(name) ?? this.#insertColumn(name, previous);
      values[column.id] = toScalar(value);
      column.type = widenType(column.type, values[column.id]);
      previous = column;
    }
    return values;
  }

  /** Returns the values of an encoded row in the current column order, with null for those that it lacks. */
  decodeRow(values: Scalar[]): Scalar[] {
    return this.columns.map(({ id }) => values[id] ?? null);
  }

  #insertColumn(name: string, previous: Column | undefined): Column {
    const column = { name, id: this.columns.length };
    this.columns.splice(previous ? this.columns.indexOf(previous) + 1 : 0, 0, column);
    this.#columnsByName.set(name, column);
    return column;
  }
}

/** A flat array is joined with semicolons, which is how the readers split a cell of labels. Other objects become JSON. */
function toScalar(value: unknown): Scalar {
  if (typeof value === "number") return Number.isFinite(value) ? value : null;
  if (typeof value === "string" || typeof value === "boolean") return value;
  if (value === undefined || value === null) return null;
  if (value instanceof Date) return value.toJSON();
  if (Array.isArray(value) && value.every((item) => typeof item !== "object")) return value.join("; ");
  return typeof value === "object" ? stringifyWithBigInts(value) : String(value);
}

/** Returns the narrowest type that holds both the values of `type` and `value`. */
function widenType(type: ColumnType | undefined, value: Scalar): ColumnType | undefined {
  if (value === null) return type;
  if (typeof value === "number" && type !== "STRING" && type !== "BOOLEAN") {
    const isInt32 = (value | 0) === value;
    return isInt32 && type !== "DOUBLE" ? "INT32" : "DOUBLE";
  }
  return typeof value === "boolean" && (type ?? "BOOLEAN") === "BOOLEAN" ? "BOOLEAN" : "STRING";
}
