"use strict";

// The order of a row's fields in search/MONTH.js. Those from "author" on hold one value a line. A
// commit is a SHA or a PR's number, a build is its URL and its anchor, and "history" has the ids
// that have a page.
const FIELDS = ["href", "day", "pr", "title", "cause", "verdict", "resolution", "by", "author",
                "builder", "worker", "test", "message", "id", "commit", "build", "history"];
// A word that is tied to no field may be anywhere in these.
const TEXT_FIELDS = FIELDS.slice(FIELDS.indexOf("day"), FIELDS.indexOf("id"));
// A word that is tied to one of these must be all of a value, unless it has a "*".
const WHOLE_FIELDS = ["author", "builder", "worker", "verdict", "resolution", "id"];
const PAGE_SIZE = 50;
const MONTHS_AT_ONCE = 12;

const failures = [];
const byId = (id) => document.getElementById(id);
let olderScripts = []; // of the months that are not loaded, oldest first
let loading = Promise.resolve();
let found = [];
let searches = 0;

// Unicode does not take these for letters with accents, but people type them so.
const PLAIN = { "ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "đ": "d", "ð": "d", "þ": "th", "ł": "l",
                "ı": "i", "ħ": "h" };

// Without case, accents or typography, so that "o'muller" finds "O’Müller".
function fold(text) {
  return text.toLowerCase().replace(/[‘’‚ʼ´`]/g, "'").normalize("NFKD")
      .replace(/[\u0300-\u036f\u200b-\u200f\ufeff]/g, "").replace(/[“”„«»]/g, '"')
      .replace(/[\u2010-\u2015]/g, "-").replace(/[^\0-\x7f]/g, (letter) => PLAIN[letter] ?? letter);
}

// Each month's script calls this.
function addFailures(texts, rows) {
  const folded = texts.map(fold);
  for (const row of rows)
    failures.push({ row, texts, folded });
}

const shown = ({ row, texts }, name) => texts[row[FIELDS.indexOf(name)]];
const value = ({ row, folded }, name) => folded[row[FIELDS.indexOf(name)]];
const values = (failure, name) => value(failure, name).split("\n");

// A term has `matches`, a test for a failure. It may also have `pageIn`, which gives the page that
// it names if a failure leads there; `pages`, which it names in any case; the `month` that it is
// about; and a `hint` at a looser search.

function pullTerm(repository, number) {
  const isOurs = !repository || repository === fold(globalThis.NAMES?.repository ?? "");
  const label = (isOurs ? "" : repository) + "#" + Number(number);
  return {
    matches: (failure) => value(failure, "pr") === label || values(failure, "commit").includes(label),
    pageIn: (failure) => value(failure, "pr") === label && {
      kind: "PR", label: `${shown(failure, "pr")} ${shown(failure, "title")}`,
      href: shown(failure, "href").split("#")[0] },
  };
}

// Buildbot's pages have had several forms, and may name a builder by its number or its name.
function parseBuild(url) {
  const [, master, builder, number] =
      /^(?:https?:\/\/)?(.*?)[/#]*builders\/([^/]+)\/builds\/(\d+)/.exec(url) ?? [];
  return number && { master, builder, number };
}

function buildTerm(wanted) {
  function indexIn(failure) {
    if (!value(failure, "build").includes("/builds/" + wanted.number))
      return -1;
    return values(failure, "build").findIndex((line) => {
      const build = parseBuild(line);
      return build?.number === wanted.number && build.master.endsWith(wanted.master) &&
             (build.builder === wanted.builder || line.endsWith(`#${wanted.builder}-${wanted.number}`));
    });
  }
  return {
    matches: (failure) => indexIn(failure) >= 0,
    pageIn: (failure) => ({
      kind: "Build", label: `${wanted.number} on ${shown(failure, "pr")} ${shown(failure, "title")}`,
      href: shown(failure, "href").split("#")[0] +
            shown(failure, "build").split("\n")[indexIn(failure)].split(" ").pop() }),
  };
}

// A failure's id, or the start of a commit's SHA.
function hashTerm(hash) {
  return {
    matches: (failure) => values(failure, "id").includes(hash) ||
                          values(failure, "commit").some((sha) => sha.startsWith(hash)),
    pageIn: (failure) => values(failure, "id").includes(hash) && {
      kind: "Failure", label: hash,
      href: values(failure, "history").includes(hash) ? `failure/${hash}.html` : shown(failure, "href") },
  };
}

function namedPages(kinds, name) {
  return kinds.flatMap((kind) => (globalThis.NAMES?.[kind] ?? [])
      .filter((page) => fold(page.label) === name || fold(page.login ?? "") === name)
      .map((page) => ({ ...page, kind: kind === "author" ? "Author" : "Builder" })));
}

function wholeTerm(field, text) {
  const escaped = text.split("*").map((part) => part.replace(/[^\w\s]/g, "\\$&"));
  const pattern = new RegExp(`^${escaped.join(".*")}$`, "m");
  return { matches: (failure) => pattern.test(value(failure, field)), pages: namedPages([field], text),
           hint: !text.includes("*") && `${field}:*${text}*` };
}

function textTerm(fields, text) {
  const columns = fields.map((name) => FIELDS.indexOf(name));
  return { matches: ({ row, folded }) => columns.some((at) => folded[row[at]].includes(text)) };
}

function either(...terms) {
  return { matches: (failure) => terms.some((term) => term.matches(failure)),
           pageIn: (failure) => terms.find((term) => term.pageIn && term.matches(failure))?.pageIn(failure),
           pages: terms.flatMap((term) => term.pages ?? []) };
}

function tiedTerm(field, text) {
  if (field === "pr" || field === "commit")
    return wordTerm(field === "pr" && /^\d+$/.test(text) ? "#" + text : text);
  if (field === "id" && !text.includes("*"))
    return hashTerm(text);
  if (WHOLE_FIELDS.includes(field))
    return wholeTerm(field, field === "author" ? text.replace(/^@(?=.)/, "") : text);
  return { ...textTerm([field], text), month: field === "day" && text.slice(0, 7) };
}

function wordTerm(word) {
  // What was copied from a sentence may have brackets and punctuation around it.
  const text = word.replace(/^[(<[]+|[)>\].,:;]+$/g, "");
  const pull = /^(?:([\w.-]+\/[\w.-]+)?#|\S*?([\w.-]+\/[\w.-]+)\/(?:pull|issues)\/)(\d+)(?:[/#?]\S*)?$/.exec(text);
  if (pull)
    return pullTerm(pull[1] ?? pull[2], pull[3]);
  if (parseBuild(text))
    return buildTerm(parseBuild(text));
  // Each of these may also be a word of a message, but a number is never a part of a PR's.
  const hash = /^(?:\S*\/commit\/)?([\da-f]{7,40})$/.exec(text);
  const meanings = [/^\d+$/.test(text) && pullTerm("", text), hash && hashTerm(hash[1])].filter(Boolean);
  if (meanings.length)
    return either(...meanings, textTerm(TEXT_FIELDS.filter((name) => name !== "pr"), word));
  if (/^@./.test(text))
    return { ...either(wholeTerm("author", text.slice(1)), textTerm(TEXT_FIELDS, word)), pageIn: null };
  return { ...textTerm(TEXT_FIELDS, word), month: /^\d{4}-\d\d/.exec(text)?.[0] };
}

// A name may have spaces and any other characters, so the whole query is tried as one first.
function nameTerm(query) {
  const [, field, name] = /^(?:(author|builder):\s*)?(.*)$/.exec(query);
  const kinds = (field ? [field] : ["author", "builder"]).filter((kind) => namedPages([kind], name).length);
  return name && kinds.length && !/^\d+$/.test(query) &&
         { ...either(...kinds.map((kind) => wholeTerm(kind, name))), pageIn: null };
}

const TERM = new RegExp(
    String.raw`(?:pr|pull request)\s*#?(\d+)\b|(?:(${[...TEXT_FIELDS, "id", "commit"].join("|")}):\s*)?` +
    String.raw`(?:"((?:\\["\\]|[^"])*)"?|(\S+))`, "g");

function parse(typed) {
  const query = fold(typed).trim().replace(/\s+/g, " ");
  const named = nameTerm(query);
  return named ? [named] : [...query.matchAll(TERM)].map(([, number, field, quoted, word]) => {
    const text = quoted?.replace(/\\(["\\])/g, "$1") ?? word;
    return number ? pullTerm("", number) : field ? tiedTerm(field, text)
           : word ? wordTerm(word) : textTerm(TEXT_FIELDS, text);
  });
}

// Text from mail only ever becomes text nodes.
function element(name, className, ...children) {
  const made = document.createElement(name);
  made.className = className;
  made.append(...children);
  return made;
}

function link(href, ...children) {
  return Object.assign(element("a", "", ...children), { href });
}

function describe(failure) {
  const field = (name) => shown(failure, name);
  const builders = field("builder").split("\n");
  const facts = [field("by"),
                 builders[0] + (builders.length > 1 ? ` and ${builders.length - 1} more` : ""),
                 field("resolution") === "unresolved" ? "" : field("resolution")];
  return element("li", "", element("span", "when", field("day")),
                 element("div", "",
                         link(field("href"), element("span", "number", field("pr")), " " + field("title")),
                         element("div", "mono", field("cause")),
                         element("div", "quiet", facts.filter(Boolean).join(" \u00b7 "))),
                 element("span", "tag " + field("verdict"), field("verdict")));
}

function describePage({ kind, label, login, href }) {
  return element("li", "", link(href, element("span", "quiet", kind),
                                element("b", "", label + (login && login !== label ? ` (@${login})` : ""))));
}

function showMore(count) {
  const start = byId("results").childElementCount;
  const items = found.slice(start, start + count).map(describe);
  byId("results").append(...items);
  byId("more").hidden = start + count >= found.length;
  return items[0];
}

const monthOf = (script) => /\d{4}-\d\d/.exec(script)[0];
const monthName = (month) => new Date(month + "-15").toLocaleDateString("en", { month: "long", year: "numeric" });

// Loads the older months for which `wanted` is true. A month that fails to load can be tried again.
function loadMonths(wanted) {
  loading = loading.then(async () => {
    const scripts = olderScripts.filter((script) => wanted(monthOf(script)));
    if (scripts.length)
      byId("count").textContent = "Searching older months\u2026";
    await Promise.all(scripts.map((src) => new Promise((done) => {
      const onload = () => done(olderScripts = olderScripts.filter((other) => other !== src));
      document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror: done }));
    })));
  });
  return loading;
}

const nextOlderMonth = () => monthOf(olderScripts.at(-MONTHS_AT_ONCE) ?? olderScripts[0]);

function showCount(terms) {
  const isPartial = terms.length && olderScripts.length && !terms.some((term) => term.month);
  const period = isPartial ? ` after ${monthName(monthOf(olderScripts.at(-1)))}` : "";
  const hint = terms.find((term) => term.hint && !term.pages.length)?.hint;
  byId("count").textContent =
      !terms.length ? "" : found.length === 1 ? `1 failure${period}`
      : found.length ? `${found.length} failures${period}, newest first`
      : `No failure${period} matches.` + (hint ? ` A field matches whole; try ${hint}` : "");
  if (byId("older")) {
    byId("older").hidden = !isPartial;
    byId("older").textContent = isPartial ? `Search back to ${monthName(nextOlderMonth())}` : "";
  }
}

// The address and the history's entry keep the search, for the Back button and for passing it on.
function remember(state) {
  history.replaceState({ ...history.state, ...state }, "", "?list&q=" + encodeURIComponent(byId("query").value));
}

// Returns the pages that the query names. With `isFinal`, the query is not still being typed, and
// the PR, build or failure that it names is looked for however old it is.
async function search({ isFinal = false, count = PAGE_SIZE } = {}) {
  const own = ++searches;
  const terms = parse(byId("query").value);
  const find = () => failures.filter((failure) => terms.length && terms.every((term) => term.matches(failure)));
  const pagesIn = (list) => terms.length !== 1 ? []
      : [...terms[0].pages ?? [], ...list.map((failure) => terms[0].pageIn?.(failure)).filter(Boolean).slice(0, 1)];
  if (terms.some((term) => term.month))
    await loadMonths((month) => terms.some((term) => term.month && month.startsWith(term.month)));
  for (let left = Infinity; isFinal && olderScripts.length && olderScripts.length < left;) {
    if (!terms.some((term) => term.pageIn) || (terms.length === 1 ? pagesIn(find()) : find()).length)
      break;
    const since = nextOlderMonth();
    left = olderScripts.length;
    await loadMonths((month) => month >= since);
  }
  if (own !== searches)
    return [];
  found = find().reverse().sort((a, b) => shown(b, "day").localeCompare(shown(a, "day")));
  const pages = pagesIn(found);
  byId("pages")?.replaceChildren(...pages.map(describePage));
  showCount(terms);
  byId("results").replaceChildren();
  showMore(count);
  return pages;
}

async function searchOlder() {
  const since = nextOlderMonth();
  remember({ since });
  await loadMonths((month) => month >= since);
  search({ count: Math.max(byId("results").childElementCount, PAGE_SIZE) });
}

document.addEventListener("DOMContentLoaded", async () => {
  const query = byId("query"), address = new URLSearchParams(location.search), state = history.state;
  olderScripts = [...byId("older-scripts")?.content.children ?? []].map((script) => script.getAttribute("src"));
  query.value = address.get("q") ?? query.value;
  query.addEventListener("input", () => search());
  query.addEventListener("change", () => remember({ count: PAGE_SIZE }));
  document.addEventListener("click", () => remember({ count: byId("results").childElementCount }), true);
  query.form.addEventListener("submit", async (event) => {
    event.preventDefault();
    remember({ count: PAGE_SIZE });
    const pages = await search({ isFinal: true });
    if (pages.length === 1)
      location.assign(pages[0].href);
  });
  byId("more").addEventListener("click", () => showMore(PAGE_SIZE).querySelector("a").focus());
  byId("older")?.addEventListener("click", searchOlder);
  if (state?.since)
    await loadMonths((month) => month >= state.since);
  const pages = await search({ isFinal: true, count: state?.count || PAGE_SIZE });
  if (pages.length === 1 && !address.has("list"))
    location.replace(pages[0].href);
});
