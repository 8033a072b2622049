"use strict";

// The order of a row's fields in search/MONTH.js. Those from "author" on hold one value a line.
const FIELDS = ["href", "day", "pr", "title", "cause", "verdict", "resolution", "by",
                "author", "builder", "worker", "test", "message"];
const SEARCHED = FIELDS.slice(1);
const PAGE_SIZE = 50;

const failures = [];
const byId = (id) => document.getElementById(id);
let found = [];

// Without case or accents, so that "muller" finds "Müller".
function fold(text) {
  return text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
}

// Each month's script calls this, oldest first.
function addFailures(texts, rows) {
  const folded = texts.map(fold);
  for (const row of rows)
    failures.push({ row, texts, folded });
}

function parse(query) {
  const terms = [];
  for (const [whole, name, quoted, word] of fold(query).matchAll(/(?:(\w+):)?(?:"([^"]*)"?|(\S+))/g)) {
    const tied = SEARCHED.includes(name);
    const text = name && !tied ? whole : quoted ?? word;
    const pr = /^(?:#|https?:\/\/\S+\/pull\/)(\d+)/.exec(text) ?? (name === "pr" && /^(\d+)$/.exec(text));
    if (pr)
      terms.push({ fields: ["pr"], text: "#" + pr[1], exact: true });
    else
      terms.push({ fields: tied ? [name] : SEARCHED, text });
  }
  return terms.map((term) => ({ ...term, columns: term.fields.map((name) => FIELDS.indexOf(name)) }));
}

function matches({ row, folded }, { columns, text, exact }) {
  return columns.some((column) => exact ? folded[row[column]] === text
                                        : folded[row[column]].includes(text));
}

// Text from mail only ever becomes text nodes.
function element(name, className, ...children) {
  const made = document.createElement(name);
  made.className = className;
  made.append(...children);
  return made;
}

function describe({ row, texts }) {
  const field = (name) => texts[row[FIELDS.indexOf(name)]];
  const link = element("a", "", element("span", "number", field("pr")), " " + field("title"));
  link.href = field("href");
  const builders = field("builder").split("\n");
  const facts = [field("by"),
                 builders[0] + (builders.length > 1 ? ` and ${builders.length - 1} more` : ""),
                 field("resolution") === "unresolved" ? "" : field("resolution")];
  return element("li", "", element("span", "when", field("day")),
                 element("div", "", link, element("div", "mono", field("cause")),
                         element("div", "quiet", facts.filter(Boolean).join(" \u00b7 "))),
                 element("span", "tag " + field("verdict"), field("verdict")));
}

function showMore() {
  const shown = byId("results").childElementCount;
  const items = found.slice(shown, shown + PAGE_SIZE).map(describe);
  byId("results").append(...items);
  byId("more").hidden = shown + PAGE_SIZE >= found.length;
  return items[0];
}

function search() {
  const terms = parse(byId("query").value);
  const wanted = (failure) => terms.every((term) => matches(failure, term));
  found = terms.length ? failures.filter(wanted).reverse() : [];
  byId("count").textContent =
      !terms.length ? "" : found.length === 1 ? "1 failure"
      : found.length ? `${found.length} failures, newest first` : "No failure matches.";
  byId("results").replaceChildren();
  showMore();
}

document.addEventListener("DOMContentLoaded", () => {
  const query = byId("query");
  query.value ||= new URLSearchParams(location.search).get("q") ?? "";
  query.addEventListener("input", search);
  // The address keeps the query, for the Back button and for passing it on.
  query.addEventListener("change", () =>
    history.replaceState(null, "", "?q=" + encodeURIComponent(query.value)));
  query.form.addEventListener("submit", (event) => event.preventDefault());
  byId("more").addEventListener("click", () => showMore().querySelector("a").focus());
  search();
});
