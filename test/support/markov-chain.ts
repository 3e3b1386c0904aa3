// The exact stationary distribution of a Gibbs sampler on a tiny corpus with two topics. It follows the formulas of the
// papers, and shares no code with either engine.
//
// A model has `tokens`, each `{ lang, tuple, word }`, `vocabularySizes`, `alpha` and `beta`, and optionally `chi`
// (C-BiLDA), `links` (SOFTLINK) and `pairs` (VOCLINK). A state is the tokens, each with a `topic` and a VOCLINK `node`.
import { sum } from "./corpora.ts";
import { dirichletMultinomial, enumerateStates, normalize, range } from "./oracle.ts";

const TOPICS = [0, 1];
/** The node of a word that has no translation. */
const NO_NODE = -1;
const POWER_ITERATION_SWEEPS = 300;

const product = (values) => values.reduce((a, b) => a * b, 1);
const listDistinct = (tokens, field) => [...new Set(tokens.map((token) => token[field]))];

/** Returns the number of `tokens` that have all the values in `fields`. */
function countTokens(tokens, fields) {
  return tokens.filter((token) => Object.entries(fields).every(([name, value]) => token[name] === value)).length;
}

/** Returns the indices of the `pairs` that contain a word. Each pair is a node of the Dirichlet tree. */
const findNodes = ({ lang, word }, pairs) => range(pairs.length).filter((node) => pairs[node][lang] === word);

/** Returns a copy of `token` for each node that it can take. */
function listNodeChoices(token, pairs = []) {
  const nodes = findNodes(token, pairs);
  return (nodes.length > 0 ? nodes : [NO_NODE]).map((node) => ({ ...token, node }));
}

/** Returns every assignment of topics and nodes to the tokens. */
function listStates({ tokens, pairs }) {
  const choices = tokens.map((token) => TOPICS.flatMap((topic) => listNodeChoices({ ...token, topic }, pairs)));
  return enumerateStates(choices.map(({ length }) => length)).map((indices) =>
    indices.map((choice, token) => choices[token][choice]),
  );
}

/** Returns the index of a list of topics in the distributions below: the topics read as a binary number. */
export const encodeTopics = (topics) => Number.parseInt(topics.join(""), 2);

/** Sums the probabilities of the states that differ only in their nodes. */
function marginalizeNodes(states, probabilities) {
  const marginal = new Array(2 ** states[0].length).fill(0);
  for (const [index, state] of states.entries()) {
    marginal[encodeTopics(state.map(({ topic }) => topic))] += probabilities[index];
  }
  return marginal;
}

/** Returns `p(words, topics, nodes)`. It exists for LDA, DOCLINK, C-BiLDA, and VOCLINK if every word is translated. */
export function computeJointProbability({ alpha, beta, chi, pairs, vocabularySizes }, state) {
  /** The Dirichlet-multinomial probability of `field`, over its `values`, among the tokens that match `condition`. */
  const computeTerm = (field, values, condition, getPrior) =>
    dirichletMultinomial(
      values.map((value) => countTokens(state, { ...condition, [field]: value })),
      values.map(getPrior),
    );
  const languages = listDistinct(state, "lang");

  const tupleTerms = listDistinct(state, "tuple").flatMap((tuple) => {
    const tupleLanguages = languages.filter((lang) => countTokens(state, { tuple, lang }) > 0);
    const getPseudoCount = (lang) => (chi * countTokens(state, { tuple, lang })) / 2;
    const selectorTerms = chi
      ? TOPICS.map((topic) => computeTerm("lang", tupleLanguages, { tuple, topic }, getPseudoCount))
      : [];
    return [computeTerm("topic", TOPICS, { tuple }, () => alpha), ...selectorTerms];
  });
  const wordTerms = TOPICS.flatMap((topic) =>
    pairs
      ? computeTerm("node", range(pairs.length), { topic }, () => 2 * beta)
      : languages.map((lang) => computeTerm("word", range(vocabularySizes[lang]), { lang, topic }, () => beta)),
  );
  return product([...tupleTerms, ...wordTerms]);
}

/** Returns the posterior over topic assignments of a model that has a joint distribution. */
export function computePosterior(model) {
  const states = listStates(model);
  return marginalizeNodes(states, normalize(states.map((state) => computeJointProbability(model, state))));
}

/**
 * Returns `documentFactor * wordFactor` for the topic and node of `token`, given `otherTokens`. Soft links read
 * `initialState`, the state at the start of the language's pass.
 */
function computeWeight(model, token, otherTokens, initialState) {
  const { alpha, beta, chi, links = [], pairs = [], vocabularySizes, tokens } = model;
  const { lang, tuple, word, topic, node } = token;
  const countInTopic = (fields) => countTokens(otherTokens, { ...fields, topic });

  const linkedCount = sum(
    links
      .filter(([sourceLang, sourceTuple]) => sourceLang === lang && sourceTuple === tuple)
      .map(([, , targetTuple, weight]) => weight * countTokens(initialState, { tuple: targetTuple, topic })),
  );
  const addPseudoCount = (fields) => countInTopic(fields) + (chi * countTokens(tokens, fields)) / 2;
  const selector = chi ? addPseudoCount({ tuple, lang }) / addPseudoCount({ tuple }) : 1;
  const documentFactor = (countInTopic({ tuple }) + linkedCount + alpha) * selector;

  const getLeafWeight = (word) => countInTopic({ lang, word }) + beta;
  const getNodeWeight = (node) => countInTopic({ node }) + 2 * beta;
  const untranslatedWords = range(vocabularySizes[lang]).filter(
    (word) => findNodes({ lang, word }, pairs).length === 0,
  );
  const rootTotal = sum([...range(pairs.length).map(getNodeWeight), ...untranslatedWords.map(getLeafWeight)]);
  return (documentFactor * (node === NO_NODE ? getLeafWeight(word) : getNodeWeight(node))) / rootTotal;
}

/** Applies one draw to a list of `[state, probability]`. `listOutcomes` returns a state's `[nextState, weight]` list. */
function applyDraw(distribution, listOutcomes) {
  return distribution.flatMap(([state, probability]) => {
    const outcomes = listOutcomes(state);
    const total = sum(outcomes.map(([, weight]) => weight));
    return outcomes.map(([nextState, weight]) => [nextState, (probability * weight) / total]);
  });
}

/**
 * Returns each `[state, probability]` in which a pass over `lang` can end. The pass draws the topic of each token in
 * order, with the nodes summed out, and then the node of each token, given the topics.
 */
function listPassOutcomes(model, initialState, lang) {
  const indices = range(initialState.length).filter((index) => initialState[index].lang === lang);
  const createTopicDraw = (index) => (state) =>
    TOPICS.map((topic) => {
      const choices = listNodeChoices({ ...state[index], topic }, model.pairs);
      const weights = choices.map((token) => computeWeight(model, token, state.toSpliced(index, 1), initialState));
      return [state.with(index, choices[0]), sum(weights)];
    });
  const createNodeDraw = (index) => (state) => {
    const tokensWithNodes = state.filter((token, otherIndex) => token.lang !== lang || otherIndex < index);
    return listNodeChoices(state[index], model.pairs).map((token) => [
      state.with(index, token),
      countTokens(tokensWithNodes, { node: token.node, topic: token.topic }) + 2 * model.beta,
    ]);
  };
  return [...indices.map(createTopicDraw), ...indices.map(createNodeDraw)].reduce(applyDraw, [[initialState, 1]]);
}

/** Returns the stationary distribution of a sweep by power iteration, which needs no joint distribution. */
export function computeStationaryDistribution(model) {
  const states = listStates(model);
  const toKey = (state) => state.map(({ topic, node }) => `${topic}${node}`).join();
  const indexByKey = new Map(states.map((state, index) => [toKey(state), index]));
  const transitionMatrices = listDistinct(model.tokens, "lang").map((lang) =>
    states.map((state) =>
      listPassOutcomes(model, state, lang).map(([target, probability]) => [indexByKey.get(toKey(target)), probability]),
    ),
  );

  let distribution = normalize(states.map(() => 1));
  for (const matrix of range(POWER_ITERATION_SWEEPS).flatMap(() => transitionMatrices)) {
    const next = distribution.map(() => 0);
    for (const [source, row] of matrix.entries()) {
      for (const [target, probability] of row) next[target] += distribution[source] * probability;
    }
    distribution = next;
  }
  return marginalizeNodes(states, distribution);
}
