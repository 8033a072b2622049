"use strict";

// The order of a row's fields in search/DAY.js; a row is one failed build. The fields from "author"
// on hold one value a line. A commit is a SHA or a PR's number.
const FIELDS = ["incident", "href", "pr", "title", "by", "cause", "verdict", "state", "resolution",
                "author", "builder", "worker", "test", "message", "id", "commit", "build"];
// A word that is tied to no field may be anywhere in these, or in "author".
const TEXT_FIELDS = ["day", "title", "cause", "verdict", "state", "builder", "worker", "test", "message"];
// A word that is tied to one of these must be all of a value, unless it has a "*".
const WHOLE_FIELDS = ["author", "builder", "worker", "verdict", "state", "resolution"];
const VERDICTS = ["likely", "unclear", "inherited", "recurring", "machine"];
const PAGE_SIZE = 50;
const MONTHS_AT_ONCE = 12;

const byId = (id) => document.getElementById(id);

// Unicode does not take these for letters with accents, but people type them so.
const PLAIN = { "ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "đ": "d", "ð": "d", "þ": "th", "ł": "l",
                "ı": "i", "ħ": "h" };

// Without case, accents or typography, so that "o'muller" finds "O’Müller".
function fold(text) {
  return text.toLowerCase().replace(/[‘’‚ʼ´`]/g, "'").normalize("NFKD")
      .replace(/[\u0300-\u036f\u200b-\u200f\ufeff]/g, "").replace(/[“”„«»]/g, '"')
      .replace(/[\u2010-\u2015]/g, "-").replace(/[^\0-\x7f]/g, (letter) => PLAIN[letter] ?? letter);
}

// The index. Its scripts call addNames, addMonth and addDay.

const rows = []; // each has its fields folded, and as they are in `shown`
const pages = new Map(); // by href
const scripts = new Map(); // a promise for each that was asked for
let site = { repository: "", states: {} };
let olderScripts = []; // of the months that are not loaded, oldest first
let isIncomplete = false;

function load(src) {
  scripts.set(src, new Promise((onload) => {
    const onerror = () => onload(isIncomplete = true);
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  }));
}

function addPages(list) {
  for (const [kind, name, detail, href] of list)
    if (detail || !pages.has(href)) // only the list of names has a builder's status
      pages.set(href, { kind, name, detail, href, keys: [name, kind === "Author" ? detail : ""].map(fold) });
}

function addNames(names) {
  site = names;
  addPages(names.pages);
}

function addMonth(days) {
  days.forEach(load);
}

function addDay({ day, texts, pages: named }, numbers) {
  const folded = texts.map(fold);
  const pick = (from, row) => Object.fromEntries(FIELDS.map((field, at) => [field, from[row[at]]]));
  for (const row of numbers) {
    const shown = pick(texts, row);
    const label = site.states[shown.state] ?? "";
    rows.push({ ...pick(folded, row), day, state: `${shown.state}\n${label}`, shown: { ...shown, state: label } });
  }
  addPages(named);
}

const monthOf = (script) => /\d{4}-\d\d/.exec(script)[0];
const nextOlderMonth = () => monthOf(olderScripts.at(-MONTHS_AT_ONCE) ?? olderScripts[0]);

async function loadMonths(wanted) {
  olderScripts.filter((script) => wanted(monthOf(script))).forEach(load);
  olderScripts = olderScripts.filter((script) => !scripts.has(script));
  for (const loaded of scripts.values()) // also visits the days that the months add meanwhile
    await loaded;
}

// A term has `matches`, a test for a row. It may also have `pages`, which gives the pages that it
// names from the rows that match; `needs`, a test for the months to load; and a `hint` at a looser
// search.

const lines = (text) => text.split("\n");
const escape = (text) => text.replace(/[^\w\s]/g, "\\$&");
const pagesNamed = (kind, name) =>
  [...pages.values()].filter((page) => name && fold(page.kind) === kind && page.keys.includes(name));

function either(...terms) {
  return { matches: (row) => terms.some((term) => term.matches(row)),
           pages: (found) => terms.flatMap((term) => term.pages?.(found.filter(term.matches)) ?? []) };
}

function textTerm(fields, text) {
  return { matches: (row) => fields.some((field) => row[field].includes(text)) };
}

function wholeTerm(field, text) {
  const pattern = new RegExp(`^${text.split("*").map(escape).join(".*")}$`, "m");
  return { matches: (row) => pattern.test(row[field]), pages: () => pagesNamed(field, text),
           hint: !text.includes("*") && `${field}:*${text}*` };
}

function wholeWordTerm(fields, word) {
  const pattern = new RegExp(`(?<![\\w-])${escape(word)}(?![\\w-])`);
  return { matches: (row) => fields.some((field) => pattern.test(row[field])) };
}

// `repository` may be "owner/name", either half of that, or empty for the project's own.
function pullTerm(repository, number) {
  const isCalled = (name) => [name, ...name.split("/")].includes(repository);
  const isOurs = !repository || isCalled(fold(site.repository));
  const end = "#" + Number(number);
  const isIt = (name) => isOurs ? name === end : name.endsWith(end) && isCalled(name.slice(0, -end.length));
  return { matches: (row) => row.commit.includes(end) && lines(row.commit).some(isIt),
           pages: () => [...pages.values()].filter((page) => page.kind === "PR" && isIt(page.keys[0])) };
}

// Buildbot's pages have had several forms, and may name a builder by its number or its name.
function parseBuildbot(url) {
  return /^(?:https?:\/\/)?(?<master>.*?)[/#]*builders\/(?<builder>[^/?]+)(?:\/builds\/(?<number>\d+))?/
      .exec(url)?.groups;
}

function buildbotTerm({ master, builder, number }) {
  const name = fold(new URLSearchParams("name=" + builder.replaceAll("+", "%2b")).get("name"));
  function matches(row) {
    const own = parseBuildbot(row.build);
    return own?.master.endsWith(master) && (!number || own.number === number) &&
           (own.builder === builder || row.builder === name);
  }
  const describeBuild = ({ shown }) =>
    ({ kind: "Build", name: `${number} on ${shown.pr}`, detail: shown.title, href: shown.href });
  return { matches, pages: (found) => number ? found.slice(0, 1).map(describeBuild)
                                             : pagesNamed("builder", found.at(-1)?.builder ?? name) };
}

// The id of an incident or of a cause, present or former.
function idTerm(id) {
  const kind = id.startsWith("i") ? "Incident" : "Failure";
  return { matches: (row) => lines(row.id).includes(id),
           pages: (found) => found.length ? [{ kind, name: id, detail: "", href: `${fold(kind)}/${id}.html` }] : [] };
}

function shaTerm(start) {
  return { matches: (row) => lines(row.commit).some((sha) => sha.startsWith(start)) };
}

function tiedTerm(field, text) {
  if (field === "pr" || field === "commit")
    return wordTerm(field === "pr" && /^\d+$/.test(text) ? "#" + text : text);
  if (field === "id")
    return text.includes("*") ? wholeTerm(field, text) : idTerm(text);
  if (field === "state")
    return { ...wholeTerm(field, text), needs: text === "open" && ((month) => month >= (site.openSince ?? "never")) };
  if (WHOLE_FIELDS.includes(field))
    return wholeTerm(field, field === "author" ? text.replace(/^@(?=.)/, "") : text);
  return { ...textTerm([field], text), needs: field === "day" && ((month) => month.startsWith(text.slice(0, 7))) };
}

// A word `isAlone` if it is the whole query. It may then be the start of a name that is being typed.
function wordTerm(word, isAlone) {
  // What was copied from a sentence may have brackets and punctuation around it.
  const text = word.replace(/^[(<[]+|[)>\].,:;]+$/g, "");
  const pull = /^(?:([\w.-]+(?:\/[\w.-]+)?)?#|(?:\S*?([\w.-]+\/[\w.-]+))?\/?(?:pull|issues)\/)(\d+)(?:[/#?]\S*)?$/.exec(text);
  if (pull)
    return pullTerm(pull[1] ?? pull[2], pull[3]);
  const profile = /^(?:https?:\/\/)?(?:www\.)?github\.com\/([\w-]+)\/?(?:[?#]\S*)?$/.exec(text);
  if (profile)
    return wholeTerm("author", profile[1]);
  if (/^(?:https?:|\S*#|builders\/)|\/builds\/\d/.test(text) && parseBuildbot(text))
    return buildbotTerm(parseBuildbot(text));
  if (/^@./.test(text))
    return either(wholeTerm("author", text.slice(1)), textTerm(TEXT_FIELDS, word));
  if (pagesNamed("author", text).length)
    return wholeWordTerm(["author", ...TEXT_FIELDS], text);
  // Whatever else it may be, it may also be a word of a message.
  const hash = /^(?:\S*\/commit\/)?([\da-f]{7,40})$/.exec(text)?.[1];
  const month = /^\d{4}-\d\d/.exec(text)?.[0];
  const meanings = [/^\d+$/.test(text) && pullTerm("", text), hash && shaTerm(hash),
                    /^i?[\da-f]{7,}$/.test(text) && idTerm(text),
                    (isAlone ? textTerm : wholeWordTerm)(["author"], word), textTerm(TEXT_FIELDS, word)];
  return { ...either(...meanings.filter(Boolean)), needs: month && ((other) => other === month) };
}

// A name may have spaces and any other characters, so the whole query is tried as one first.
function nameTerm(query) {
  const [, field, name] = /^(?:(author|builder):\s*)?(.*)$/.exec(query);
  const kinds = (field ? [field] : ["author", "builder"]).filter((kind) => pagesNamed(kind, name).length);
  return kinds.length && !/^\d+$/.test(query) && either(...kinds.map((kind) => wholeTerm(kind, name)));
}

const TERM = new RegExp(
    String.raw`(?:pr|pull request)\s*#?(\d+)\b|(?:(${[...TEXT_FIELDS, ...WHOLE_FIELDS, "pr", "by", "id", "commit"].join("|")}):\s*)?` +
    String.raw`(?:"((?:\\["\\]|[^"])*)"?|(\S+))`, "g");

function parse(typed) {
  const query = fold(typed).trim().replace(/\s+/g, " ");
  const named = nameTerm(query);
  return named ? [named] : [...query.matchAll(TERM)].map(([, number, field, quoted, word]) => {
    const text = quoted?.replace(/\\(["\\])/g, "$1") ?? word;
    return number ? pullTerm("", number) : field ? tiedTerm(field, text)
           : word ? wordTerm(word, word === query) : textTerm(["author", ...TEXT_FIELDS], text);
  });
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items)
    (groups.get(keyOf(item)) ?? groups.set(keyOf(item), []).get(keyOf(item))).push(item);
  return [...groups.values()];
}

// Returns the terms, the pages that the query names, and the matching rows of each incident. Both
// the incidents and their rows are newest first.
function find(query) {
  const terms = parse(query);
  const matching = rows.filter((row) => terms.length && terms.every((term) => term.matches(row)))
      .sort((a, b) => (a.day > b.day) - (a.day < b.day));
  const named = terms.length === 1 && terms[0].pages?.(matching) || [];
  return { terms, named, incidents: groupBy(matching.reverse(), (row) => row.incident) };
}

// The page.

let results = [];
let searches = 0;

// Text from mail only ever becomes text nodes.
function element(name, className, ...children) {
  const made = document.createElement(name);
  made.className = className;
  made.append(...children);
  return made;
}

function link(href, className, ...children) {
  return Object.assign(element("a", className, ...children), { href });
}

function describeChange({ shown }) {
  return element("div", "", link(shown.href, "", element("span", "number", shown.pr), " " + shown.title));
}

// A flake can have thousands, so they are only made when they are asked for.
function describeOthers(others) {
  const details = element("details", "quiet", element("summary", "", `Also seen on ${others.length} more`));
  details.addEventListener("toggle", () => details.append(...others.map(describeChange)), { once: true });
  return details;
}

function describe(matching) {
  const [lead, ...others] = groupBy(matching, (row) => row.pr + " " + row.title).map((own) => own.at(-1))
      .sort((a, b) => VERDICTS.indexOf(a.verdict) - VERDICTS.indexOf(b.verdict));
  const builders = new Set(matching.map((row) => row.builder)).size;
  const facts = [lead.shown.by, lead.shown.builder + (builders > 1 ? ` and ${builders - 1} more` : "")];
  return element("li", "", element("span", "when", matching[0].day),
                 element("div", "", link(`incident/${lead.incident}.html`, "mono", lead.shown.cause),
                         describeChange(lead),
                         element("div", "quiet", facts.filter(Boolean).join(" \u00b7 "),
                                 ...lead.shown.state ? [" \u00b7 ", element("b", "state", lead.shown.state)] : []),
                         ...others.length ? [describeOthers(others)] : []),
                 element("span", "tag " + lead.verdict, lead.verdict));
}

function describePage({ kind, name, detail, href }) {
  const more = kind !== "Author" ? detail : detail && detail !== name ? `(@${detail})` : "";
  return element("li", "", link(href, "", element("span", "quiet", kind), element("b", "", `${name} ${more}`)));
}

function showMore(count) {
  const start = byId("results").childElementCount;
  const items = results.slice(start, start + count).map(describe);
  byId("results").append(...items);
  byId("more").hidden = start + count >= results.length;
  return items[0];
}

const monthName = (month) => new Date(month + "-15").toLocaleDateString("en", { month: "long", year: "numeric" });
const isPartial = (terms) => terms.length > 0 && olderScripts.length > 0 && !terms.some((term) => term.needs);

function show({ terms, named, incidents }, count) {
  const period = isPartial(terms) ? ` after ${monthName(monthOf(olderScripts.at(-1)))}` : "";
  const hint = terms.find((term) => term.hint && !term.pages().length && !rows.some(term.matches))?.hint;
  results = incidents;
  byId("count").textContent =
      (!terms.length ? "" : results.length === 1 ? `1 incident${period}`
       : results.length ? `${results.length} incidents${period}, newest first`
       : `No incident${period} matches.` + (hint ? ` A field matches whole; try ${hint}` : "")) +
      (isIncomplete ? " (A part of the index could not be loaded. Reload the page.)" : "");
  byId("older").hidden = !period;
  byId("older").textContent = period && `Search back to ${monthName(nextOlderMonth())}`;
  byId("pages").replaceChildren(...named.map(describePage));
  byId("results").replaceChildren();
  showMore(count);
}

// The address and the history's entry keep the search, for the Back button and for passing it on.
function remember(state) {
  history.replaceState({ ...history.state, ...state }, "", "?list&q=" + encodeURIComponent(byId("query").value));
}

// Returns the pages that the query names. With `isFinal`, the query is not still being typed, and
// the search goes back until it finds something.
async function search({ isFinal = false, count = PAGE_SIZE, since = "never" } = {}) {
  const own = ++searches, query = byId("query").value;
  const needs = parse(query).map((term) => term.needs).filter(Boolean);
  byId("count").textContent = query && "Searching\u2026";
  for (;; since = nextOlderMonth()) {
    await loadMonths((month) => month >= since || needs.some((test) => test(month)));
    if (own !== searches)
      return [];
    const found = find(query);
    if (!isFinal || !isPartial(found.terms) || found.named.length || found.incidents.length) {
      show(found, count);
      return found.named;
    }
  }
}

function searchOlder() {
  const since = nextOlderMonth();
  remember({ since });
  search({ since, count: Math.max(byId("results").childElementCount, PAGE_SIZE) });
}

document.addEventListener("DOMContentLoaded", async () => {
  const query = byId("query"), address = new URLSearchParams(location.search), state = history.state;
  olderScripts = [...byId("older-scripts").content.children].map((script) => script.getAttribute("src"));
  query.value = address.get("q") ?? query.value;
  query.addEventListener("input", () => search());
  query.addEventListener("change", () => remember({ count: PAGE_SIZE }));
  document.addEventListener("click", () => remember({ count: byId("results").childElementCount }), true);
  query.form.addEventListener("submit", async (event) => {
    event.preventDefault();
    remember({ count: PAGE_SIZE });
    const named = await search({ isFinal: true });
    if (named.length === 1)
      location.assign(named[0].href);
  });
  byId("more").addEventListener("click", () => showMore(PAGE_SIZE).querySelector("a").focus());
  byId("older").addEventListener("click", searchOlder);
  const named = await search({ isFinal: true, count: state?.count || PAGE_SIZE, since: state?.since });
  if (named.length === 1 && !address.has("list"))
    location.replace(named[0].href);
});
