// Opening the kit, and showing what is in it. A long file is still loading meanwhile, and its words come first.
/* global firstAndRest, judge, recover, tidied */

const PART_ADDRESS = /(src|href)="part:(\d+)"/;
const [FILES_AT_FIRST, FILES_AT_MOST] = [10, 80];
const find = (selector, within = document) => within.querySelector(selector);
const header = JSON.parse(find("#header").textContent);
const sentences = JSON.parse(find("#sentences").textContent);
const ownSecrets = new Map();
let familyKey, contents, shown, isCutShort;

// Languages

const spoken = () => find("#language").value;
const wording = (name, values = {}) =>
  (sentences[spoken()][name] ?? "").replace(/{(\w+)}/g, (whole, key) => values[key] ?? whole);

/** The element keeps the sentence's name, so that it can change its language. */
function say(element, name, values) {
  Object.assign(element.dataset, { say: name, values: JSON.stringify(values ?? {}) });
  const day = values?.day && new Date(`${values.day}T00:00`);
  const date = day?.toLocaleDateString(spoken() === "en" ? "en-GB" : spoken(), {
    dateStyle: "long",
    calendar: "gregory",
  });
  element.textContent = wording(name, { ...values, date });
}

function translate() {
  Object.assign(document.documentElement, { lang: spoken(), dir: wording("direction") });
  document.title = wording("title");
  for (const element of document.querySelectorAll("[data-say]")) {
    say(element, element.dataset.say, JSON.parse(element.dataset.values ?? "{}"));
  }
}

// Keys and parts

function bytesOf(base64) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(base64);
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

function decrypt(key, name, box) {
  const bytes = bytesOf(box);
  const method = {
    name: "AES-GCM",
    iv: bytes.subarray(0, 12),
    additionalData: new TextEncoder().encode(name),
  };
  return crypto.subtle.decrypt(method, key, bytes.subarray(12));
}

async function derive(secret, purpose) {
  return crypto.subtle.deriveKey(
    { name: "HKDF", hash: "SHA-256", salt: new Uint8Array(), info: new TextEncoder().encode(purpose) },
    await crypto.subtle.importKey("raw", secret, "HKDF", false, ["deriveKey"]),
    { name: "AES-GCM", length: 256 },
    false,
    ["decrypt"],
  );
}

/** The content key in a lock, which is the header or a letter's `own_card`. */
async function unlock(lock, secret) {
  const oaep = { name: "RSA-OAEP", hash: "SHA-256" };
  const unlocked = await decrypt(await derive(secret, "psychopomp kit 1"), "private key", lock.private_key);
  const privateKey = await crypto.subtle.importKey("pkcs8", unlocked, oaep, false, ["decrypt"]);
  return new Uint8Array(await crypto.subtle.decrypt(oaep, privateKey, bytesOf(lock.content_key)));
}

const isLocked = (item) => Boolean(item.own_card) && !ownSecrets.has(item.own_card.identifier);

async function keyOf({ own_card }) {
  if (!own_card) return crypto.subtle.importKey("raw", familyKey, "AES-GCM", false, ["decrypt"]);
  const ownKey = await unlock(own_card, ownSecrets.get(own_card.identifier));
  return derive(Uint8Array.of(...familyKey, ...ownKey), "psychopomp kit 2 letter");
}

async function partOf(key, number) {
  const element = () => document.getElementById(`part-${number}`);
  while (document.readyState === "loading" && !element()?.nextElementSibling) {
    await new Promise((resume) => setTimeout(resume, 50));
  }
  return decrypt(key, `part ${number}`, element().textContent);
}

const textOf = async (key, number) => new TextDecoder().decode(await partOf(key, number));
const sayDamaged = (isDamaged = true) => say(find("#trouble"), isDamaged ? "damaged" : "");

/** One damaged photo must not cost the reader the rest. A document is given no type that a browser would open. */
async function fileOf(key, number) {
  const [content, type] = [await partOf(key, number).catch(() => sayDamaged()), contents.types[number]];
  return new Blob(content ? [content] : [], {
    type: /^(image|audio)\//.test(type) ? type : "application/octet-stream",
  });
}

function reportingDamage(work) {
  return async (...given) => {
    try {
      await work(...given);
    } catch {
      sayDamaged();
    }
  };
}

// The cards

/** Returns the codes if all are good. One that is unfinished counts as bad once the reader has pressed Open. */
function checkCards(form, lock, isFinal) {
  const boxes = [...form.querySelectorAll("textarea")];
  for (const box of boxes) {
    const [[first, rest], empty] = [firstAndRest(box.value), boxes.find((other) => !other.value.trim())];
    if (!rest || !empty) continue;
    [box.value, empty.value] = [first, rest].map((code) => code.replace(/.{4}(?=.)/g, "$& "));
    empty.focus();
  }
  const codes = boxes.map((box) => tidied(firstAndRest(box.value)[0]));
  const wrong = boxes.filter((box, at) => {
    const [verdict, why, values] = judge(codes[at], codes.slice(0, at), lock.identifier);
    const isBad = verdict === "bad" || (isFinal && verdict !== "good");
    const place = box.parentElement.nextElementSibling;
    if (!codes[at]) say(place, !isFinal ? "" : codes.some(Boolean) ? "missing" : "prefix");
    else if (why === "foreign" && lock !== header) say(place, "own", { name: form.dataset.to });
    else say(place, why, values);
    place.className = `verdict ${isBad ? "bad" : verdict}`;
    box.setAttribute("aria-invalid", isBad);
    return verdict !== "good";
  });
  if (isFinal && wrong.length) wrong[0].focus();
  return wrong.length ? null : codes;
}

function askForCards(form, lock, useSecret) {
  form.hidden = false;
  form.oninput = () => checkCards(form, lock, false);
  form.onsubmit = reportingDamage(async (event) => {
    event.preventDefault();
    const [codes, button] = [checkCards(form, lock, true), find("button", form)];
    if (!codes) return;
    button.disabled = true;
    await useSecret(recover(codes)).finally(() => (button.disabled = false));
  });
}

async function openKit(secret) {
  familyKey = await unlock(header, secret);
  contents = JSON.parse(await textOf(await keyOf({}), 0));
  find("#locked").remove();
  fillShelf();
  history.replaceState(null, "", "#");
  addEventListener("hashchange", reportingDamage(follow));
  await follow();
}

// The shelf

const theBook = () => contents.book && (contents.book.translations[spoken()] ?? contents.book);
const read = (item) => (location.hash = `read-${item.part}`);

function fillShelf() {
  find("#book").hidden = !contents.book;
  find("#book .read").onclick = () => read(contents.book);
  find("#book .save").onclick = reportingDamage(() => save(theBook()));
  find("#letters").hidden = !contents.letters.length;
  for (const letter of contents.letters) {
    const envelope = (letter.envelope = find("#envelope").content.firstElementChild.cloneNode(true));
    say(find(".to", envelope), "for", { name: letter.to });
    find(".subject", envelope).textContent = letter.subject;
    // A chat's id would mean nothing to a relative, but an email address or a phone number helps.
    find(".channel", envelope).textContent =
      letter.channel
        .match(/^email:(.*)|:(\+\d+)$/)
        ?.slice(1)
        .join("") ?? "";
    if (letter.day) say(find(".day", envelope), "day", { day: letter.day });
    if (new Date(`${letter.day}T00:00`) > new Date()) {
      say(Object.assign(find(".read", envelope), { className: "button read" }), "early");
    }
    find(".read", envelope).onclick = () => (isLocked(letter) ? askForOwnCard(letter) : read(letter));
    find(".save", envelope).onclick = reportingDamage(() => save(letter));
    find("#letters").append(envelope);
  }
  showLocks();
  translate();
}

function showLocks() {
  for (const letter of contents.letters) {
    say(find(".own", letter.envelope), isLocked(letter) ? "own" : "", { name: letter.to });
    find(".save", letter.envelope).hidden = isLocked(letter);
    find(".actions", letter.envelope).hidden = false;
    find("form", letter.envelope).hidden = true;
    find("form", letter.envelope).reset();
  }
}

function askForOwnCard(letter) {
  const form = find("form", letter.envelope);
  form.dataset.to = letter.to;
  find(".actions", letter.envelope).hidden = true;
  askForCards(form, letter.own_card, async (secret) => {
    await unlock(letter.own_card, secret);
    ownSecrets.set(letter.own_card.identifier, secret);
    showLocks();
    read(letter);
  });
  find("textarea", form).focus();
}

// Reading

/** Show what the address names, so that the browser's own Back button works. Any other name is in the Book. */
async function follow() {
  const [address, name] = [location.hash, location.hash.slice(1)];
  const named = name && (contents.letters.find((letter) => name === `read-${letter.part}`) ?? theBook());
  const item = named && !isLocked(named) ? named : null;
  if (item && item === shown?.item) return;
  const key = item && (await keyOf(item));
  const html =
    item && (await textOf(key, item.part)).replace(new RegExp(PART_ADDRESS, "g"), 'data-part="$2"');
  if (address !== location.hash) return;
  const page = html && new DOMParser().parseFromString(html, "text/html");
  shown?.addresses.forEach(URL.revokeObjectURL);
  shown = item && { item, key, addresses: [] };
  sayDamaged(Boolean(isCutShort));
  document.title = page ? page.title : wording("title");
  find("#own-style").sheet.disabled = find("#shelf").hidden = find("#language").hidden = Boolean(page);
  find("#bar").hidden = find("#reading").hidden = !page;
  find("#reading").replaceChildren(
    ...(page ? [...page.querySelectorAll("style"), ...page.body.children] : []),
  );
  if (page) Object.assign(find("#reading"), { lang: page.documentElement.lang, dir: page.dir || "ltr" });
  find(page ? "#reading" : "#shelf h1").focus({ preventScroll: true });
  (document.getElementById(name) ?? document.documentElement).scrollIntoView();
  if (shown) shown.isComplete = addFiles(shown);
}

/** The words are there at once, and the photos follow. */
async function addFiles(showing) {
  const waiting = [...find("#reading").querySelectorAll("[data-part]")];
  for (let atOnce = FILES_AT_FIRST; waiting.length; atOnce = Math.min(2 * atOnce, FILES_AT_MOST)) {
    // Each batch costs one layout of the whole Book, and the reader can scroll between two of them.
    await new Promise((resume) => requestAnimationFrame(() => setTimeout(resume)));
    const batch = waiting.splice(0, atOnce);
    const files = await Promise.all(batch.map((element) => fileOf(showing.key, element.dataset.part)));
    if (showing !== shown) return;
    const loads = batch.map((element, at) => {
      showing.addresses.push(
        (element[element.tagName === "A" ? "href" : "src"] = URL.createObjectURL(files[at])),
      );
      return element.tagName === "IMG" && new Promise((done) => (element.onload = element.onerror = done));
    });
    await Promise.all(loads);
  }
}

function asDataAddress(file) {
  return new Promise((resolve) => {
    Object.assign(new FileReader(), { onload: (event) => resolve(event.target.result) }).readAsDataURL(file);
  });
}

/** One file that needs neither the kit nor the cards. */
async function save(item) {
  const key = await keyOf(item);
  const pieces = (await textOf(key, item.part)).split(PART_ADDRESS);
  for (let at = 2; at < pieces.length; at += 3)
    pieces[at] = `="${await asDataAddress(await fileOf(key, pieces[at]))}"`;
  const href = URL.createObjectURL(new Blob(pieces, { type: "text/html" }));
  Object.assign(document.createElement("a"), { href, download: item.file_name }).click();
}

// Many browsers speak English whatever their user does, so that one says nothing about the reader.
const readersOwn = navigator.language.split("-")[0];
if (readersOwn !== "en" && readersOwn in sentences) find("#language").value = readersOwn;
find("#language").onchange = translate;
translate();
addEventListener("DOMContentLoaded", () => (isCutShort = !find("#end")) && sayDamaged());

if (globalThis.crypto?.subtle) {
  find("#no-script").remove();
  askForCards(find("#locked form"), header, openKit);
  find("#bar .return").onclick = () => (location.hash = "");
  find("#bar .save").onclick = reportingDamage(() => save(shown.item));
  find("#bar .print").onclick = () => shown.isComplete.then(() => print());
}
