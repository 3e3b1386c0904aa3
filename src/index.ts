export { demo } from "./api/demo.js";
export { chooseTopics, compareTopics, evaluate } from "./api/evaluation.js";
export { experiment, startWorker } from "./api/experiments.js";
export type { FigureOptions, FigureSource } from "./api/figures.js";
export { writeFigure } from "./api/figures.js";
export type { AdaptedLanguageModel, LanguageModel, LanguageModelSummary, Scorer } from "./api/language-model.js";
export { buildLanguageModel, loadLanguageModel } from "./api/language-model.js";
export type { Model } from "./api/model.js";
export { importMallet, loadModel } from "./api/model.js";
export type { WarmStartOptions } from "./api/train.js";
export { train } from "./api/train.js";
export type { ErrorCode } from "./core/errors.js";
export { CrosstopicError } from "./core/errors.js";
export type { FileLocation, ListLocation, Location } from "./core/location.js";
export type { Spread } from "./core/math/statistics.js";
export type { Engine, Progress, RunOptions } from "./core/run-options.js";
export type { CompareOptions } from "./evaluation/compare.js";
export type { Comparison, WordSets } from "./evaluation/matching.js";
export type { CoherenceOptions, PairCoherence } from "./evaluation/metrics/coherence.js";
export type { EvaluateOptions } from "./evaluation/options.js";
export type { Evaluation } from "./evaluation/result.js";
export type { Scenario } from "./experiments/designs.js";
export type { WorkerOptions } from "./experiments/execution/worker.js";
export type { ExperimentOptions, ExperimentResult } from "./experiments/experiment.js";
export type {
  CorpusSpec,
  DocumentSet,
  DocumentSetSpec,
  ExperimentSpec,
  GridSpec,
  SpecOptions,
} from "./experiments/spec.js";
export type { ChooseTopicsOptions, TopicsChoice } from "./experiments/topic-count/choose.js";
export type { TopicsCandidate, TopicsRecommendation } from "./experiments/topic-count/recommend.js";
export type { ColumnOptions } from "./input/corpus/column-mapper.js";
export type { Corpus } from "./input/corpus/corpus.js";
export { readCorpus } from "./input/corpus/corpus.js";
export type { Document, DocumentFields, DocumentInput, DocumentLike, Documents } from "./input/corpus/document.js";
export type { InputFormat } from "./input/corpus/formats/corpus-file.js";
export type { ReadOptions } from "./input/corpus/options.js";
export type { SeedTopic } from "./input/resources/codebook.js";
export { readSeedWords } from "./input/resources/codebook.js";
export type { Dictionary, DictionaryFormat, DictionaryOptions, WordPair } from "./input/resources/dictionary/index.js";
export { readDictionary } from "./input/resources/dictionary/index.js";
export type { DocumentLink } from "./input/resources/document-links.js";
export { readDocumentLinks } from "./input/resources/document-links.js";
export type { Stopwords } from "./input/resources/stopwords.js";
export { readStopwords } from "./input/resources/stopwords.js";
export type { TopicNames } from "./input/resources/topic-names.js";
export { readTopicNames } from "./input/resources/topic-names.js";
export type { WordLists } from "./input/resources/word-lists.js";
export { readWordLists } from "./input/resources/word-lists.js";
export type { FileOptions } from "./io/readers/text.js";
export type { MalletOptions } from "./mallet/import.js";
export type { MalletOutputs } from "./mallet/outputs.js";
export type { LanguageMark, TopicHeading } from "./model/alignment.js";
export type { EditOptions } from "./model/edit-options.js";
export type {
  BlsaOptions,
  Encoder,
  EncoderOptions,
  Method,
  SeedOptions,
  TextOptions,
  TransferOptions,
} from "./model/options.js";
export type {
  Analysis,
  BlsaSummary,
  EncoderSummary,
  LanguageDrift,
  LanguageSummary,
  RepeatCounts,
  Summary,
  TopicDrift,
  TopicEdit,
  WarmStartSummary,
} from "./model/summary.js";
export type { TopicReference } from "./model/topic-names.js";
export type { ExportOptions, WriteOptions } from "./output/export/export.js";
export type { Result, Results } from "./output/export/results.js";
export type { TableFormat } from "./output/export/write-table.js";
export type { DrawingOptions } from "./output/figures/options.js";
export type { ReportOptions } from "./output/report/options.js";
export type { DateOrder } from "./tasks/analysis/date-parser.js";
export type { DateOptions, Period } from "./tasks/analysis/dates.js";
export type { EffectsOptions } from "./tasks/analysis/effects/options.js";
export type { Effect, EffectCurve, Effects, EffectTerm, TopicCurve } from "./tasks/analysis/effects/result.js";
export type { LanguageBiasSummary } from "./tasks/analysis/group-estimator.js";
export type { LeftOut } from "./tasks/analysis/observations.js";
export type { Prevalence, PrevalenceGroup, PrevalenceOptions, TopicPrevalence } from "./tasks/analysis/prevalence.js";
export type { DocumentsOptions, TopicDocument } from "./tasks/analysis/topic-documents.js";
export type { Topic, TopicDiagnostics, TopicScores, TopicsOptions, TopicWord } from "./tasks/analysis/topics.js";
export type { Classified, Classifier } from "./tasks/classification/classifier.js";
export type { ClassifierOptions } from "./tasks/classification/fit.js";
export type { F1Scores, LabelScore } from "./tasks/classification/scores.js";
export type { ClassifierSummary, ClassifierValidation } from "./tasks/classification/summary.js";
export type { Where } from "./tasks/filter.js";
export type { InferOptions, Inferred } from "./tasks/inference.js";
export type { LexiconEntry, LexiconOptions } from "./tasks/lexicon.js";
export type { Adaptation, Story } from "./tasks/lm/adapt.js";
export type { AdaptationResult } from "./tasks/lm/evaluate.js";
export type {
  AdaptationWeights,
  AdaptOptions,
  BuildOptions,
  EvaluateAdaptationOptions,
  LoadOptions,
  ScoreOptions,
  SentenceOptions,
} from "./tasks/lm/options.js";
export type { Perplexity } from "./tasks/lm/perplexity.js";
export type { SentenceScore } from "./tasks/lm/score.js";
export type { Sentences } from "./tasks/lm/sentences.js";
export type { Range, RangeBound } from "./tasks/range.js";
export type { Match, SearchResult } from "./tasks/search/matches.js";
export type { IndexOptions, LoadIndexOptions, SearchOptions } from "./tasks/search/options.js";
export type { PairOptions } from "./tasks/search/pair.js";
export type { Queries, Query } from "./tasks/search/query-input.js";
export type { SearchIndex } from "./tasks/search/search-index.js";
export type { Indexed, JsonOf, MetadataOf } from "./tasks/stored-document.js";
export type { CheckOptions } from "./training/check.js";
export { check } from "./training/check.js";
export type { BridgeReport, CheckReport, LanguageReport } from "./training/check-report.js";
export type { DictionaryReport } from "./training/dictionary-report.js";
export type { TrainOptions } from "./training/options.js";
export type { LinkVerdict } from "./training/supervision/language-pair.js";
