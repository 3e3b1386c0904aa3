// URLs, e-mail addresses, mentions and retweet markers.
import { expect, test } from "vitest";
import { check, loadModel, train } from "../../../lib/index.js";
import { createTempPath } from "../../support/files.ts";
import { formatKeptWords } from "../../support/preprocessing.ts";
import { MINIMAL_TRAINING } from "../../support/reading.ts";

const NO_STOPWORDS = { builtinStopwords: false, stem: false };
const ADDRESSES = [
  "https://www.example.org/news/story.html?utm_source=feed&amp;id=7#top",
  "HTTP://EXAMPLE.ORG/NEWS",
  "(https://en.example.org/wiki/Bank_(river))",
  "https://ru.example.org/wiki/Москва",
  "https://ja.example.org/wiki/東京都",
  "ftp://files.example.org/pub",
  "www.example.de",
  "bit.ly/3xYzAb",
  "pic.twitter.com/AbCdEf",
  "first.last+tag@mail.example.co.uk",
  "desk_@example.org",
  "mailto:desk@example.org",
  "@some_user",
  "@first.last",
  "@user@social.example",
  "RT @user:",
  "RT@user",
  'MT "@user:',
  "(via @user)",
  "http://t.co/abc (vía",
  ...["ht…", "htt…", "http…", "https:…", "http:/…", "http://…", "http://t.c…", "htt ...", "http: ...", "pic.twitt…"],
];

test.each(ADDRESSES)("%s leaves no word", async (address) => {
  expect(await formatKeptWords("en", `river ${address} flood`, NO_STOPWORDS)).toBe("river flood");
  expect(await formatKeptWords("en", `river ${address}`, NO_STOPWORDS)).toBe("river");
  // The negative control: version 1 does not recognize addresses.
  expect(await formatKeptWords("en", `river ${address}`, { ...NO_STOPWORDS, textVersion: 1 })).not.toBe("river");
});

test.each([
  ["en", "#Flood warning #storm_surge", "flood warning storm surge"],
  ["en", "Please RT #flood", "please flood"],
  ["en", "RT reported an RT-PCR test via Mt Etna", "rt reported an rt pcr test via mt etna"],
  ["en", "Node.js/React ended.Next and/or ASP.NET", "node js react ended next and or asp net"],
  ["en", "Booking.com uses http and https", "booking uses http and https"],
  ["en", "closed.http://t.co/abc tonight@user", "closed tonight"],
  ["en", "thanks u/some_user and /u/other, ＠fullwidth; menu/settings", "thanks and menu settings"],
  ["es", "hola amig@s", "hola amig"],
  ["zh", "洪水http://t.cn/abc医院有3个@小明同学: 学校", "洪水 医院 有 个 学校"],
  ["zh", "https://example.com/政府医院学校政府医院学校政府医院学校", "政府 医院 学校 政府 医院 学校 政府 医院 学校"],
  ["ja", "@userさん 学校", "学校"],
  ["ko", "https://example.kr/abc에서 학교", "에서 학교"],
])("in %s, %s keeps its words", async (lang, text, expected) => {
  expect(await formatKeptWords(lang, text, NO_STOPWORDS)).toBe(expected);
});

const POST = { lang: "en", text: "RT @Mayor: river flood https://example.org/maps and desk@example.org" };

test("each option keeps its addresses whole", async () => {
  const [withUrls, withMentions] = await Promise.all(
    [{ dropUrls: false }, { dropMentions: false }].map((options) => formatKeptWords("en", POST.text, options)),
  );
  expect(withUrls).toBe("river flood https://example.org/maps desk@example.org");
  expect(withMentions).toBe("rt @mayor river flood");
});

test("check counts them", async () => {
  const { languages } = await check([POST], { topics: 2 });
  expect(languages.en).toMatchObject({ tokens: 2, dropped: { url: 2, mention: 2, stop: 1 } });
});

test.each([
  [{}, 2],
  [{ dropUrls: false }, 4],
  [{ textVersion: 1 }, 11],
])("a model that was trained with %o and saved preprocesses new text alike", async (options, known) => {
  const path = createTempPath("model");
  await (await train([POST], { ...MINIMAL_TRAINING, ...options })).save(path);
  expect(await (await loadModel(path)).infer(POST)).toMatchObject({ known, unknown: 0 });
});

test.each([
  ["en", "#Flood warning #storm_surge#river in C# rooms #1", "warning in rooms"],
  ["zh", "#洪水#医院", "医院"],
  ["ja", "学校#東京地震 病院", "学校 病院"],
])("dropHashtags in %s leaves the other words of %s", async (lang, text, expected) => {
  expect(await formatKeptWords(lang, text, { ...NO_STOPWORDS, dropHashtags: true })).toBe(expected);
});

test("check counts hashtags, and a saved model drops them as training did", async () => {
  const post = { lang: "en", text: "river flood #Flood #storm" };
  expect((await check([post], { topics: 2 })).languages.en).toMatchObject({ tokens: 4, vocabulary: 3, hashtags: 2 });
  const { languages } = await check([post], { topics: 2, dropHashtags: true });
  expect(languages.en).toMatchObject({ tokens: 2, hashtags: 0, dropped: { hashtag: 2 } });
  const path = createTempPath("model");
  await (await train([post], { ...MINIMAL_TRAINING, dropHashtags: true })).save(path);
  expect(await (await loadModel(path)).infer(post)).toMatchObject({ known: 2, unknown: 0 });
});
