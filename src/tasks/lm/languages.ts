// Resolves the source and target languages of adaptation.
import { createOptionError } from "../../core/errors.js";
import { formatOption } from "../../core/format.js";
import { requireLanguageCode, UNDETERMINED_LANGUAGE } from "../../input/languages/codes.js";
import { getLanguageCodes, getLanguageData, type ModelData } from "../../model/data.js";

/** Returns the code of the language that the option `optionName` names, or undefined if it is unset or `auto`. */
export function resolveLanguageOption(optionName: string, value: string | undefined): string | undefined {
  const lang = value ? requireLanguageCode(value, `The option ${formatOption(optionName)}`) : undefined;
  return lang === UNDETERMINED_LANGUAGE ? undefined : lang;
}

/** Returns the code for the option `to`, which is required and must be a language of `model`. */
export function resolveTargetLanguage(model: ModelData, to: string | undefined): string {
  const lang = resolveLanguageOption("to", to);
  if (!lang) throw createOptionError(`Specify the language of the language model with ${formatOption("to")}.`);
  return getLanguageData(model, lang, `The option ${formatOption("to")}`).rules.lang;
}

/** Returns the default source language: the other language of a bilingual model, or `to` for a monolingual one. */
export function inferSourceLanguage(model: ModelData, to: string): string {
  const codes = getLanguageCodes(model);
  if (codes.length <= 2) return codes.find((lang) => lang !== to) ?? to;
  throw createOptionError(`Specify the language of the story with ${formatOption("from")}: ${codes.join(", ")}.`);
}
