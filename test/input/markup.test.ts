import { expect, test } from "vitest";
import { extractWords } from "../support/reading.ts";

test.each([
  "L’économie d’aujourd’hui: café".normalize("NFD"),
  "L‘économie d´aujourd´hui: café",
  "Ｌ＇ｅ\u0301ｃｏｎｏｍｉｅ　d'aujourd'hui：ｃａｆé",
  '<div class="story"><p>L&rsquo;<b>&eacute;</b>conomie</p><p>d&#39;aujourd&#x27;hui&nbsp;<a href=/news>café</a></p></div>',
  "<!DOCTYPE html><style>p { color: red }</style><!-- draft -->L'économie<BR/>d'aujourd'hui<script>var x</script>café",
  "&lt;p&gt;L&amp;#39;économie&amp;nbsp;d'aujourd'hui&lt;/p&gt; café",
])("%s has the same words as the plain text", async (text) => {
  expect(await extractWords("fr", text, { builtinStopwords: false })).toEqual(["aujourd'hui", "café", "économie"]);
});

test("keeps text that only resembles HTML", async () => {
  const text = "cost <price yet tax> fee, List<String>, <script> element, R&D&budget";
  expect(await extractWords("en", text, { builtinStopwords: false })).toEqual(
    "budget cost element fee list price string tax yet".split(" "),
  );
});
