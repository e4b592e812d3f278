"use strict";
// Which claims a search finds. A claim is a sheet, with its name, id and title as data.

const plain = (text) => text.normalize("NFKC").toLowerCase();
const literally = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
const SHORT_FOR = { thm: "theorem", eq: "", equation: "", "§": "section" };

// A pattern for each word of the search. "Theorem 4.2" and "Cor. 5.3" are one pattern each: that
// finds "Theorems 4.1 and 4.2", and neither "Theorem 4.1, (4.2)" nor "Theorem 4.21".
function patterns(search) {
  const pieces = /(?:([a-z]{2,}|§)\.?\s*)?(\(?(?:[a-z]\.)?\d+(?:\.\d+)*\)?)(?=[\s,.]*$|,?\s)|[^\s,]+/g;
  return [...plain(search).matchAll(pieces)].map(([word, kind = "", number]) => {
    if (!number) return new RegExp(literally(word));
    kind = Object.hasOwn(SHORT_FOR, kind) ? SHORT_FOR[kind] : kind;
    const before = kind ? `${kind}[a-z]*\\s*(?:[\\d.]+(?:,| and) )*` : "(?<![\\d.])";
    return new RegExp(`${before}${literally(number)}(?!\\.?\\d)`);
  });
}

const texts = new Map();
function wholeText(claim) {
  if (!texts.has(claim)) {
    const reader = document.createElement("template");
    reader.innerHTML = claim.firstChild.textContent.replace(/<[^>]*>/g, "");
    texts.set(claim, plain(reader.content.textContent));
  }
  return texts.get(claim);
}

// The claims that are named so. If there are none, or the search has no number, those that mention it.
function search(claims, words) {
  const wanted = patterns(words);
  const found = (text) => claims.filter((claim) => wanted.every((p) => p.test(text(claim))));
  if (!wanted.length) return claims;
  const cited = /\d/.test(words) ? found((claim) => plain(claim.dataset.name)) : [];
  if (cited.length) return cited;
  const exact = claims.filter((claim) => plain(claim.dataset.id) === plain(words).trim());
  const headed = found(({ dataset: d }) => plain(`${d.name} ${d.id} ${d.title}`));
  return [...new Set([...exact, ...headed, ...found(wholeText)])];
}
