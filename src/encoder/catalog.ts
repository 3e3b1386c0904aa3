// The recommended models, and the languages that their model cards list.

interface RecommendedModel {
  name: string;
  downloadBytes: number;
  languages: ReadonlySet<string>;
}

const parseCodes = (text: string) => new Set(text.trim().split(/\s+/));

/** In ascending order of size. The codes are canonical: `fil` for the cards' `tl`. */
const RECOMMENDED_MODELS: RecommendedModel[] = [
  {
    name: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    downloadBytes: 480e6,
    languages: parseCodes(`
      ar bg ca cs da de el en es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn mr ms my nb nl no pl pt
      ro ru sk sl sq sr sv th tr uk ur vi zh`),
  },
  {
    name: "sentence-transformers/LaBSE",
    downloadBytes: 1896e6,
    languages: parseCodes(`
      af am ar as az be bg bn bo bs ca ceb co cs cy da de el en eo es et eu fa fi fil fr fy ga gd gl gu ha haw he hi hmn
      hr ht hu hy id ig is it ja jv ka kk km kn ko ku ky la lb lo lt lv mg mi mk ml mn mr ms mt my nb ne nl no ny or pa
      pl pt ro ru rw si sk sl sm sn so sq sr st su sv sw ta te tg th tk tr tt ug uk ur uz vi wo xh yi yo zh zu`),
  },
];

export const BROADEST_MODEL = RECOMMENDED_MODELS[RECOMMENDED_MODELS.length - 1].name;

export function findRecommendedModel(name: string): RecommendedModel | undefined {
  return RECOMMENDED_MODELS.find((model) => model.name === name);
}

/** Returns the smallest recommended model that lists the most of `langs`. */
export function selectRecommendedModel(langs: string[]): RecommendedModel {
  const countKnown = ({ languages }: RecommendedModel) =>
    langs.filter((lang) => includesLanguage(languages, lang)).length;
  return RECOMMENDED_MODELS.reduce((best, model) => (countKnown(model) > countKnown(best) ? model : best));
}

/** Returns the smallest recommended model that lists all of `langs`, if one does. */
export function findModelForLanguages(langs: string[]): RecommendedModel | undefined {
  return RECOMMENDED_MODELS.find(({ languages }) => langs.every((lang) => includesLanguage(languages, lang)));
}

/** Ignores the script of `lang`, as in `zh-Hant`: model cards rarely give one. */
export function includesLanguage(languages: ReadonlySet<string>, lang: string): boolean {
  return languages.has(lang.split("-")[0]);
}
