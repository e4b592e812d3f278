// The address says what is shown: ?q=…&show=… is the filter, and #… the place. An entry of the
// history also keeps how far it was scrolled and what was unfolded, for Back and for a reload.

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const byId = (id) => document.getElementById(id);
const front = byId("the-front");
const sheets = all(".sheet");
const claims = all(".sheet[data-claim]");
const form = document.querySelector("form");
let open = front;
let chosen = claims; // by the filter, the best match first

// Builds the sheets that are wanted from their text, and drops the elements of all others.
function display(wanted) {
  front.hidden = !wanted.includes(front);
  for (const sheet of sheets) {
    const source = sheet.firstChild;
    if (!wanted.includes(sheet)) while (source.nextSibling) source.nextSibling.remove();
    else if (!source.nextSibling) sheet.insertAdjacentHTML("beforeend", source.textContent);
  }
}

function filter() {
  const query = new URLSearchParams(location.search);
  const { q, show } = form.elements;
  if (q.value !== (query.get("q") ?? "")) q.value = query.get("q") ?? "";
  show.value = query.get("show") ?? "";
  show.value ||= ""; // a kind that no claim has
  chosen = search(claims, q.value).filter((claim) => claim.dataset.kinds.includes(show.value));
  const filtering = q.value.trim() !== "" || show.value !== "";
  document.body.classList.toggle("filtering", filtering && location.hash === "#the-table");
  if (!byId("the-table")) return;
  const kept = new Set(chosen.map((claim) => claim.dataset.claim));
  for (const row of all("#the-table [data-claim]")) row.hidden = !kept.has(row.dataset.claim);
  byId("the-count").hidden = !filtering;
  byId("the-count").firstChild.textContent = `Showing ${chosen.length} of ${claims.length}.`;
}

// The claims before and after the open one, among those that the filter shows if it is one of them.
function neighbours() {
  const walked = chosen.includes(open) ? claims.filter((c) => chosen.includes(c)) : claims;
  const k = claims.includes(open) ? walked.indexOf(open) : -1;
  return { walked, k, previous: walked[k - 1], next: k < 0 ? chosen[0] : walked[k + 1] };
}

function addPager() {
  const { walked, k, previous, next } = neighbours();
  const link = (anchor, textContent) =>
    Object.assign(document.createElement("a"), anchor && { href: `#${anchor}`, textContent });
  const pager = Object.assign(document.createElement("div"), { className: "pager" });
  pager.append(
    link(previous?.dataset.claim, `← ${previous?.dataset.name}`),
    link("the-table", `${k + 1} of ${walked.length}${walked.length < claims.length ? " shown" : ""}`),
    link(next?.dataset.claim, `${next?.dataset.name} →`),
  );
  open.querySelector(".pager")?.remove();
  open.firstChild.after(pager);
}

function place() {
  const target = byId(location.hash.slice(1));
  const folds = all("details", open);
  for (const marked of all(".target")) marked.classList.remove("target");
  target?.classList.add("target");
  if (history.state) {
    folds.forEach((fold, k) => (fold.open = history.state.unfolded.includes(k)));
    return scrollTo(0, history.state.scroll);
  }
  target?.closest("details")?.setAttribute("open", "");
  const leads = !target || target.parentNode.matches(".sheet") || target.id === "the-summary";
  if (leads || document.body.matches(".filtering")) scrollTo(0, 0);
  else target.scrollIntoView();
}

const title = document.title;
function render() {
  const id = ` id="${location.hash.slice(1)}"`;
  open = sheets.find((sheet) => sheet.firstChild.textContent.includes(id)) ?? front;
  display([open]);
  if (form) filter();
  if (claims.includes(open)) addPager();
  document.title = open.dataset.name ? `${open.dataset.name} · Theorem audit` : title;
  for (const link of all("nav a")) link.ariaCurrent = link.hash === location.hash ? "page" : null;
  place();
}

function remember() {
  const unfolded = all("details", open).flatMap((fold, k) => (fold.open ? [k] : []));
  history.replaceState({ scroll: scrollY, unfolded }, "");
}

function go(address, replacing = false) {
  remember();
  const same = new URL(address, location).href === location.href;
  history[replacing || same ? "replaceState" : "pushState"](null, "", address);
  render();
}

// Follows a link, and takes the keyboard's and a screen reader's place along.
function follow(address) {
  go(address);
  const target = byId(location.hash.slice(1));
  target?.setAttribute("tabindex", "-1");
  target?.focus({ preventScroll: true });
}

const openClaim = (claim) => claim && follow(`#${claim.dataset.claim}`);

function applyForm() {
  const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  go(`?${query}#the-table`, location.hash === "#the-table");
}

history.scrollRestoration = "manual";
addEventListener("popstate", render);
addEventListener("beforeunload", remember);
let resting; // browsers limit how often the history may be written
for (const type of ["scroll", "toggle"]) {
  const later = () => {
    clearTimeout(resting);
    resting = setTimeout(remember, 150);
  };
  addEventListener(type, later, { capture: true });
}
addEventListener("click", (event) => {
  const address = event.target.closest("a[href]")?.getAttribute("href");
  if (!address || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  follow(address);
});

if (form) {
  for (const control of all("form, .keys")) control.hidden = false;
  form.addEventListener("input", applyForm);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    openClaim(chosen[0]);
  });
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Escape" && location.search) return go(`?${location.hash}`, true);
    const action = {
      "/": () => form.elements.q.select(),
      j: () => openClaim(neighbours().next),
      k: () => openClaim(neighbours().previous),
    }[event.key];
    if (!action || form.contains(event.target)) return;
    event.preventDefault();
    action();
  });
}

// The front prints as the referee's version, and any other sheet as itself.
let everything = false;
byId("the-printing")?.addEventListener("click", () => {
  everything = true;
  print();
});
addEventListener("beforeprint", () => {
  remember();
  document.body.classList.toggle("in-full", everything || open !== front);
  if (everything || open === front) display([front, ...(everything ? sheets : all(".brief"))]);
});
addEventListener("afterprint", () => {
  everything = false;
  render();
});

// Pointing at a result in the graph picks out its edges.
for (const type of ["mouseover", "focusin"]) {
  addEventListener(type, (event) => {
    const name = event.target.closest?.("svg.graph a")?.dataset.name;
    for (const edge of all("svg.graph path", open)) {
      edge.classList.toggle("lit", edge.dataset.need === name || edge.dataset.user === name);
    }
  });
}

// Lines move when the fonts arrive, and the browser goes to the anchor by itself as the page
// loads. So the place is found again after both.
render();
const loaded = new Promise((resolve) => addEventListener("load", resolve));
Promise.allSettled([loaded, ...[...document.fonts].map((font) => font.load())]).then(place);
