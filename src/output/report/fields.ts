// Selects the metadata that a report may show. A report is made to be shared, so by default it omits the fields that
// look personal. The rest of the report sees only the selected fields.
import { formatOption } from "../../core/format.js";
import { groupByKeys } from "../../core/math/groups.js";
import { sum } from "../../core/math/statistics.js";
import { guessDateColumn } from "../../tasks/analysis/dates.js";
import {
  getFieldValues,
  listFieldNames,
  type Observation,
  resolveFieldName,
} from "../../tasks/analysis/observations.js";
import { findDateColumn } from "../../tasks/analysis/prevalence.js";
import { findDateOption, type ReportSettings } from "./options.js";

/** These two match a heading in lower case, with a space between its words. */
const CONTACT_HEADING =
  /\b(e ?mail|(tele)?phone|tel|mobile|fax|address|street|ip|ssn|iban|passport|password|dob|birth(day|date)?)\b/;
const PERSON_HEADING =
  /^((first|last|full|given|family|sur|nick|screen) ?name|name|(user|patient|customer|client|employee|student|respondent|participant|sender|recipient|contact)( ?(name|id))?)$/;
const EMAIL_ADDRESS = /[^\s@]@[^\s@]+\.\p{L}{2}/u;
const IP_ADDRESS = /^\d{1,3}(\.\d{1,3}){3}$/;
/** At least seven digits, with only the separators of a phone or account number between them. */
const LONG_NUMBER = /^[+(]*\d([ ()/-]*\d){6,}$/;
/** Dates and ranges of years, which `LONG_NUMBER` also matches. */
const DATE_OR_YEAR_RANGE = /^((19|20)\d\d([/-]?\d\d?[/-]?\d\d?| ?[/-] ?\d{4})|\d\d?[/-]\d\d?[/-]\d{4})$/;
/** A field whose distinct values have a greater mean length, in characters, is free text. */
const MAX_CATEGORY_LENGTH = 50;

export interface FieldSelection {
  /** The observations, with only the selected fields. */
  observations: Observation[];
  /** The fields that the option `fields` names. Captions show them even if they have no chart. */
  requestedFields?: string[];
}

export function selectFields(observations: Observation[], settings: ReportSettings): FieldSelection {
  const requestedFields = settings.fields?.map((name) => resolveFieldName(observations, name));
  const selected = new Set(requestedFields);
  if (findDateOption(settings)) selected.add(findDateColumn(observations, settings.dateColumn));
  if (!requestedFields) {
    const candidates = listFieldNames(observations).filter((field) => field !== "lang" && !selected.has(field));
    for (const field of selectDefaultFields(observations, candidates, settings.onNotice)) selected.add(field);
  }
  const keepSelectedFields = (observation: Observation): Observation => ({
    ...observation,
    labels: selected.has("labels") ? observation.labels : undefined,
    metadata: Object.fromEntries(Object.entries(observation.metadata ?? {}).filter(([field]) => selected.has(field))),
  });
  return { observations: observations.map(keepSelectedFields), requestedFields };
}

/** Returns the date field and the categorical `fields`. Sends a notice for a categorical one that looks personal. */
function selectDefaultFields(
  observations: Observation[],
  fields: string[],
  onNotice: ReportSettings["onNotice"],
): string[] {
  const dateField = guessDateColumn(fields.filter((field) => !isPersonalHeading(field)));
  return fields.filter((field) => {
    if (field === dateField) return true;
    const groups = groupByKeys(observations, (observation) => getFieldValues(observation, field));
    if (!isCategorical([...groups.values()])) return false;
    const content = describeSensitiveContent(field, [...groups.keys()]);
    if (!content) return true;
    const hint = `To show it, list it in ${formatOption("fields")}.`;
    onNotice?.(`The report omits the field "${field}", which appears to hold ${content}. ${hint}`);
    return false;
  });
}

/** Returns whether at least half of a field's values are shared. A document and its translations count once. */
function isCategorical(groups: Observation[][]): boolean {
  const sizes = groups.map((members) => new Set(members.map(({ id }) => id)).size);
  return groups.length > 1 && sizes.filter((size) => size === 1).length <= sum(sizes) / 2;
}

function describeSensitiveContent(field: string, values: string[]): string | undefined {
  if (values.some((value) => EMAIL_ADDRESS.test(value))) return "e-mail addresses";
  if (values.filter(isPersonalNumber).length >= values.length / 2) return "phone numbers or similar identifiers";
  if (isPersonalHeading(field)) return "personal data";
  if (sum(values.map(({ length }) => length)) > MAX_CATEGORY_LENGTH * values.length) return "free text";
}

function isPersonalNumber(value: string): boolean {
  return IP_ADDRESS.test(value) || (LONG_NUMBER.test(value) && !DATE_OR_YEAR_RANGE.test(value));
}

function isPersonalHeading(field: string): boolean {
  const heading = field
    .replace(/(?<=\p{Ll})(?=\p{Lu})|[\s_.-]+/gu, " ")
    .trim()
    .toLowerCase();
  return CONTACT_HEADING.test(heading) || PERSON_HEADING.test(heading);
}
