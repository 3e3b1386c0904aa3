// Positions in the input. Readers attach one to each record, and only messages turn it into text.

/** A position in an input file. */
export interface FileLocation {
  path: string;
  /** The name of the sheet, if the file is a workbook. */
  sheet?: string;
  /** The line or row number, from 1. Absent if the location is the whole file. */
  line?: number;
  /** The index, from 1, within a JSON list that starts on `line`. */
  item?: number;
}

/** A position in a list that a program passed. */
export interface ListLocation {
  /** What the list holds, such as `Document`. */
  kind: string;
  /** Documents and links count from 1. Topics count from 0, as they do everywhere. */
  index: number;
}

/** Where a value of the input came from. */
export type Location = FileLocation | ListLocation;

/** Returns the name of the file, sheet or list that contains `location`: `news.csv`, `news.xlsx[2025]`, `Document`. */
export function formatSourceName(location: Location): string {
  if ("kind" in location) return location.kind;
  return location.sheet === undefined ? location.path : `${location.path}[${location.sheet}]`;
}

/** Returns text such as `news.csv:12` or `Document 3`. */
export function formatLocation(location: Location): string {
  if ("kind" in location) return `${location.kind} ${location.index}`;
  const line = location.line === undefined ? "" : `:${location.line}`;
  const item = location.item === undefined ? "" : `, item ${location.item}`;
  return `${formatSourceName(location)}${line}${item}`;
}
