// Model-written sentences in the 40 languages with the most websites, and in Urdu and Traditional Chinese.

/**
 * `text` has each content word in brackets: preprocessing must keep exactly those. `variants` lists groups of
 * spellings or inflections, separated by spaces, that must become one word.
 */
export const LANGUAGE_SAMPLES: Record<string, { text: string; variants?: string[] }> = {
  ar: {
    text: "[أعلنت] [الحكومة] عن [خطة] [للتعليم] في [المدارس]. هذا هو [المستشفى] الذي كان في [المدينة].",
    variants: ["الحكومة حكومة", "كتاب کتاب كِتَاب"],
  },
  bg: {
    text: "[Правителството] [строи] [училища] в [града]. Това са [болниците], които бяха [затворени] след [наводнението].",
  },
  bn: { text: "[সরকার] এই [শহরে] একটি [হাসপাতাল] [নির্মাণ] করেছে। তারা [বন্যার] পরে [স্কুলে] ছিল।" },
  bs: {
    text: "[Vlada] je [otvorila] [školu] u [gradu]. Ovo su [bolnice] koje će biti [zatvorene] zbog [poplave].",
    variants: ["škola školu škole"],
  },
  ca: {
    text: "La [intel·ligència] de l'[escola] és als [col·legis]. Els [hospitals] van [tancar] després de la [pluja].",
    variants: ["escola escoles", "col·legi coŀlegi col•legi"],
  },
  cs: {
    text: "[Vláda] [otevřela] [školu] ve [městě]. To jsou [nemocnice], které budou kvůli [povodni] [zavřené].",
    variants: ["škola školy školou"],
  },
  da: {
    text: "[Regeringen] har [åbnet] en [skole] i [byen]. [Hospitalerne] blev også [lukket] efter [stormen].",
    variants: ["skole skolen skoler"],
  },
  de: {
    text: "Die [Regierung] hat eine [Schule] in der [Stadt] [eröffnet]. Nach dem [Hochwasser] wurden die [Straßen] [gesperrt].",
    variants: ["Schule Schulen", "Straße STRASSE"],
  },
  el: {
    text: "Η [κυβέρνηση] [άνοιξε] ένα [σχολείο] στις [πόλεις] τους. Αυτά είναι τα [νοσοκομεία] που [έκλεισαν] από την [πλημμύρα].",
    variants: ["σχολείο σχολεία ΣΧΟΛΕΙΟ"],
  },
  en: {
    text: "The [government] has [opened] a [school] in the [city]. They didn’t [close] the [hospitals] after the [flood].",
    variants: ["school schools school's"],
  },
  es: {
    text: "El [gobierno] ha [abierto] una [escuela] en la [ciudad]. ¿Por qué [cerraron] los [hospitales] tras la [inundación]?",
    variants: ["escuela escuelas"],
  },
  et: {
    text: "[Valitsus] [avas] [linnas] [kooli] ning [haigla]. Need olid pärast [tormi] ka [suletud].",
    variants: ["raamat raamatud raamatus"],
  },
  fa: {
    text: "[دولت] یک [مدرسه] در [شهر] [ساخت]. این [بیمارستان‌ها] پس از [سیل] [تعطیل] شده‌اند.",
    variants: ["می‌نویسم می‌نویسیم", "کتاب كتاب کتاب‌ها"],
  },
  fi: {
    text: "[Hallitus] on [avannut] [koulun] myös [EU]:ssa. [Sairaalat] olivat [tulvan] jälkeen [suljettuina].",
    variants: ["koulu koulussa koulun"],
  },
  fr: {
    text: "Le [gouvernement] a [ouvert] l’[école] de la [ville]. Les [hôpitaux] qu'ils ont [fermés] sont sous l'[eau].",
    variants: ["école écoles"],
  },
  he: {
    text: '[הממשלה] של [ארה"ב] לא [פתחה] את [הספרייה]. גם [צה"ל] היה [בעיר] לאחר [השיטפון].',
    variants: ['צה"ל צה״ל', "שלום שָׁלוֹם"],
  },
  hi: {
    text: "[सरकार] ने [शहर] में एक [विद्यालय] [खोला] है। [बाढ़] के बाद [अस्पताल] [बंद] हो गए थे।",
    variants: ["किताब किताबें किताबों"],
  },
  hr: {
    text: "[Vlada] je [otvorila] [školu] u [gradu]. To su [bolnice] koje su nakon [poplave] bile [zatvorene].",
    variants: ["škola školu školama"],
  },
  hu: {
    text: "A [kormány] 2020-ban egy [iskolát] [nyitott]. Az [árvíz] miatt a [kórházak] is [bezártak].",
    variants: ["ház házak házban"],
  },
  id: {
    text: "[Pemerintah] telah [membuka] [sekolah] di [kota] itu. [Anak]-[anak] tidak dapat [belajar] karena [banjir].",
    variants: ["membaca dibaca baca"],
  },
  it: {
    text: "Il [governo] ha [aperto] una [scuola] nell'[isola]. Gli [ospedali] sono stati [chiusi] dopo l’[alluvione].",
    variants: ["scuola scuole"],
  },
  ja: {
    text: "[政府]は[東京]に[学校]を[建設]しました。その[病院]では[コンピューター]が[故障]しています。",
    variants: ["カメラ ｶﾒﾗ"],
  },
  ko: {
    text: "[정부]는 [도시]에 [학교]를 [건설]했다. 그리고 [전문가]들은 [홍수]가 [병원]의 [문제]라고 말했다.",
    variants: ["학교 학교에 학교를 학교가 학교에서는", "고양이 고양이가", "책 책을"],
  },
  lt: {
    text: "[Vyriausybė] [atidarė] [mokyklą] prie šio [miesto]. Dėl [potvynio] jų [ligoninės] vėl buvo [uždarytos].",
    variants: ["mokykla mokyklos mokykloje"],
  },
  lv: {
    text: "[Valdība] ir [atvērusi] [skolu] šī [novada] [centrā]. Tās ir [slimnīcas], kas pēc [plūdiem] tika [slēgtas].",
  },
  no: {
    text: "[Regjeringen] har [åpnet] en [skole] i [byen]. Flere [sykehus] ble også [stengt] etter [flommen].",
    variants: ["skole skolen skoler"],
  },
  nl: {
    text: "De [regering] heeft een [school] in de [stad] [geopend]. Volgens hen werden de [ziekenhuizen] [gesloten].",
    variants: ["boek boeken"],
  },
  pl: {
    text: "[Rząd] [otworzył] [szkołę] w tym [mieście]. To są [szpitale], które były [zamknięte] po [powodzi].",
    variants: ["szkoła szkoły szkołami"],
  },
  pt: {
    text: "O [governo] [abriu] uma [escola] na [cidade]. Após a [enchente], todos os [hospitais] foram [fechados].",
    variants: ["escola escolas"],
  },
  ro: {
    text: "[Guvernul] a [deschis] o [școală] și un [spital] într-un [oraș]. După [inundații], aceștia sunt încă în [pericol].",
    variants: ["oraș oraş orașul", "țară ţară"],
  },
  ru: {
    text: "[Правительство] [открыло] [школу] в этом [городе]. Это [больницы], которые были [закрыты] после [наводнения].",
    variants: ["школа школы школой", "ёлка елка"],
  },
  sk: { text: "[Vláda] [otvorila] [školu] v tomto [meste]. To sú [nemocnice], ktoré boli po [povodni] [zatvorené]." },
  sl: { text: "[Vlada] je [odprla] [šolo] v tem [naselju]. To so [bolnišnice], ki so bile po [poplavi] [evakuirane]." },
  sr: {
    text: "[Влада] је [отворила] [школу] у [граду]. Ovo su [bolnice] koje će biti [zatvorene] posle [poplave].",
    variants: ["школа школу škola"],
  },
  sv: {
    text: "[Regeringen] har [öppnat] en [skola] i [staden]. Enligt dem ska också [sjukhusen] [stängas].",
    variants: ["skola skolor"],
  },
  th: { text: "[รัฐบาล]จะ[สร้าง][ถนน]ใน[เมือง]นี้ และ[ตำรวจ]ก็อยู่ที่[ตลาด]" },
  tr: {
    text: "[Hükümet] bu [şehirde] bir [okul] [açtı]. [Hastaneler] [selden] sonra [belediye] tarafından [kapatıldı].",
    variants: ["okul okullar okulda", "İstanbul İstanbul’da", "IŞIK ışık"],
  },
  uk: {
    text: "[Уряд] [відкрив] [школу] у цьому [місті]. Це [лікарні], які не [працюють] після [повені].",
    variants: ["школа школи школою", "сім'я сім’я сімʼя"],
  },
  ur: {
    text: "[حکومت] نے [شہر] میں ایک [اسکول] [کھولا] ہے۔ [سیلاب] کے بعد یہ [ہسپتال] [بند] ہو گئے تھے۔",
    variants: ["پاکستان پاكستان", "شہر شهر"],
  },
  vi: {
    text: "[Chính] [phủ] đã [mở] một [trạm] [y] [tế] ở [làng] này. Các [ô] [tô] không được [chạy] vì [lũ].",
    variants: ["thuỷ thủy", "hoá hóa", "khoẻ khỏe", "kỹ kĩ"],
  },
  zh: {
    text: "[政府]在这个[城市][建设]了[学校]。我们的[医院]因为[洪水]而[关闭]了。",
    variants: ["医院 醫院", "台湾 台灣 臺灣"],
  },
  "zh-Hant": {
    text: "這個[政策]對於我們來說沒有[關係]。隨著[經濟]的[發展]，[台灣]的[醫院]也[增加]了。",
    variants: ["意味着 意味著", "乡里 鄉裡", "面包 麵包"],
  },
};
