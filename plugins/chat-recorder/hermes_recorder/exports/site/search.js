// A page on disk may not fetch, so each chat's words come as a script that calls loaded().
"use strict";

const AT_ONCE = 100;
const form = document.querySelector("form");
const [status, hits, more] = ["status", "hits", "more"].map((id) => document.getElementById(id));
const chats = [...form.chat.options].filter((option) => option.value);
const loading = new Map();
let found = [];
let terms = [];
let latest = 0;
let pause;

// FOLDED is written by the export, from the plugin's own folding.
const fold = (text) =>
  text.normalize("NFC").replace(/[^ -@a-z]/gu, (character) => FOLDED[character] ?? character).normalize("NFC");

function loaded(rows) {
  document.currentScript.rows = rows;
}

function messagesOf(chat) {
  if (!loading.has(chat)) {
    const script = document.createElement("script");
    const folder = encodeURI(chat.value);
    const read = ([href, time, sender, text, spoilers]) => ({
      href: `${folder}/${href}`, chat: chat.text, time, sender, text, folded: fold(`${sender} ${text} ${spoilers}`),
    });
    loading.set(chat, new Promise((resolve) => {
      script.onload = script.onerror = () => resolve((script.rows ?? []).map(read));
    }));
    script.src = `${folder}/words.js`;
    document.head.append(script);
  }
  return loading.get(chat);
}

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

// The text around the first term, with each word that holds a term marked.
function excerpt(text) {
  const parts = terms.flatMap((term) => term.split(" "));
  const isHit = (word) => parts.some((part) => fold(word).includes(part));
  const words = text.split(/(\s+)/);
  const start = Math.max(0, words.findIndex(isHit) - 16);
  const shown = words.slice(start, start + 80).map((word) => (isHit(word) ? element("mark", "", word) : word));
  return [start ? "…" : "", ...shown, start + 80 < words.length ? "…" : ""];
}

function showMore(count = AT_ONCE) {
  for (const hit of found.slice(hits.children.length, hits.children.length + count)) {
    const top = element("span", "top", element("b", "", hit.sender), element("time", "", hit.time));
    const about = element("span", "about", top, element("bdi", "", ...excerpt(hit.text)), element("small", "", hit.chat));
    hits.append(Object.assign(element("a", "row", about), { href: hit.href }));
  }
  more.hidden = hits.children.length === found.length;
}

// A visit to a message and back returns to `place`.
async function search(place) {
  const turn = ++latest;
  const wanted = [...fold(form.q.value).replace(/\s+/g, " ").matchAll(/"([^"]+)"|[^\s"]+/g)].map((term) => term[1] ?? term[0]);
  const chosen = chats.filter((chat) => wanted.length && [chat.value, ""].includes(form.chat.value));
  history.replaceState(place ?? null, "", `?${new URLSearchParams(new FormData(form))}`);
  const messages = await Promise.all(chosen.map(messagesOf));
  if (turn !== latest) return;
  terms = wanted;
  found = messages.flatMap((each) => each.filter((message) => terms.every((term) => message.folded.includes(term))));
  found.sort((a, b) => (a.time < b.time) - (a.time > b.time));
  status.textContent = terms.length ? `${found.length.toLocaleString()} message${found.length === 1 ? "" : "s"}` : "";
  hits.replaceChildren();
  showMore(place?.shown);
  if (place) scrollTo(0, place.top);
}

const asked = new URLSearchParams(location.search);
form.q.value = asked.get("q") ?? "";
form.chat.value = asked.get("chat") ?? "";
form.addEventListener("input", () => {
  clearTimeout(pause);
  pause = setTimeout(search, 150);
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  search();
});
more.addEventListener("click", () => showMore());
hits.addEventListener("click", () => history.replaceState({ shown: hits.children.length, top: scrollY }, ""));
history.scrollRestoration = "manual";
search(history.state);
