
// Opening the kit, and showing what is in it.

const DAMAGED = "Part of this file is damaged or missing. If there is another copy of it, please try that one.";
const PART_SOURCE = /src="part:(\d+)"/;
const FILES_AT_ONCE = 20;
const find = (selector, within = document) => within.querySelector(selector);
const header = JSON.parse(find("#header").textContent);
const boxes = [...document.querySelectorAll("textarea")];
const isLoaded = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
const kitTitle = document.title;
let contentKey, contents, shown;

function bytesOf(base64) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(base64);
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

function decrypt(key, name, box) {
  const bytes = bytesOf(box);
  const method = { name: "AES-GCM", iv: bytes.subarray(0, 12), additionalData: new TextEncoder().encode(name) };
  return crypto.subtle.decrypt(method, key, bytes.subarray(12));
}

async function unlock(secret) {
  const { subtle } = crypto;
  const info = new TextEncoder().encode("psychopomp kit 1");
  const outerKey = await subtle.deriveKey(
    { name: "HKDF", hash: "SHA-256", salt: new Uint8Array(), info },
    await subtle.importKey("raw", secret, "HKDF", false, ["deriveKey"]),
    { name: "AES-GCM", length: 256 },
    false,
    ["decrypt"],
  );
  const oaep = { name: "RSA-OAEP", hash: "SHA-256" };
  const unlocked = await decrypt(outerKey, "private key", header.private_key);
  const privateKey = await subtle.importKey("pkcs8", unlocked, oaep, false, ["decrypt"]);
  const key = await subtle.decrypt(oaep, privateKey, bytesOf(header.content_key));
  return subtle.importKey("raw", key, "AES-GCM", false, ["decrypt"]);
}

const partOf = async (number) => decrypt(contentKey, `part ${number}`, find(`#part-${number}`).textContent);
const textOf = async (number) => new TextDecoder().decode(await partOf(number));
const say = (trouble) => (find("#trouble").textContent = trouble);

/** One damaged photo must not cost the reader the rest. */
async function fileOf(number) {
  const content = await partOf(number).catch(() => void say(DAMAGED));
  return new Blob(content ? [content] : [], { type: contents.types[number] });
}

function reportingDamage(work) {
  return async (...given) => {
    try {
      await work(...given);
    } catch {
      say(DAMAGED);
      find("#trouble").scrollIntoView({ block: "center" });
    }
  };
}

/** Returns the codes if all are good. One that is unfinished counts as bad once the reader has pressed Open. */
function checkCards(isFinal) {
  const codes = boxes.map((box) => tidied(box.value));
  const wrong = boxes.filter((box, at) => {
    const [verdict, why] = judge(codes[at], codes.slice(0, at), header.identifier);
    const isBad = verdict === "bad" || (isFinal && verdict !== "good");
    box.nextElementSibling.textContent = codes[at] ? why : isFinal ? "The code of a card is needed here." : "";
    box.nextElementSibling.className = `verdict ${isBad ? "bad" : verdict}`;
    box.setAttribute("aria-invalid", isBad);
    return verdict !== "good";
  });
  if (isFinal && wrong.length) wrong[0].focus();
  return wrong.length ? null : codes;
}

async function openKit(event) {
  event.preventDefault();
  const [codes, button] = [checkCards(true), find("form button")];
  if (!codes) return;
  Object.assign(button, { disabled: true, textContent: "Opening…" });
  try {
    await isLoaded;
    contentKey = await unlock(recover(codes));
    contents = JSON.parse(await textOf(0));
  } finally {
    Object.assign(button, { disabled: false, textContent: "Open" });
  }
  find("#locked").remove();
  fillShelf();
  history.replaceState(null, "", "#");
  addEventListener("hashchange", reportingDamage(follow));
  await follow();
}

function offer(item, place) {
  find(".read", place).onclick = () => (location.hash = `read-${item.part}`);
  find(".save", place).onclick = reportingDamage(() => save(item));
  place.hidden = false;
}

function fillShelf() {
  const { book, letters } = contents;
  if (book) {
    find("#book .pages").textContent = book.pages === 1 ? "one page" : `${book.pages} pages`;
    offer(book, find("#book"));
  }
  find("#letters").hidden = !letters.length;
  for (const letter of letters) {
    const envelope = find("#envelope").content.firstElementChild.cloneNode(true);
    find(".to", envelope).textContent = letter.to;
    find(".subject", envelope).textContent = letter.subject;
    // A chat's id would mean nothing to a relative, but an email address or a phone number helps.
    find(".channel", envelope).textContent = letter.channel.match(/^email:(.*)|:(\+\d+)$/)?.slice(1).join("") ?? "";
    if (letter.day) {
      const day = new Date(`${letter.day}T00:00`);
      find(".day", envelope).textContent = `To be opened on ${day.toLocaleDateString("en-GB", { dateStyle: "long" })}`;
      if (day > new Date()) Object.assign(find(".read", envelope), { textContent: "Open it early", className: "button read" });
    }
    offer(letter, envelope);
    find("#letters").append(envelope);
  }
}

/** Show what the address names, so that the browser's own Back button works. Any other name is in the Book. */
async function follow() {
  const name = location.hash.slice(1);
  const item = name ? (contents.letters.find((letter) => name === `read-${letter.part}`) ?? contents.book) : null;
  if (item && item === shown?.item) return;
  const page = item && new DOMParser().parseFromString((await textOf(item.part)).replace(new RegExp(PART_SOURCE, "g"), 'data-part="$1"'), "text/html");
  shown?.addresses.forEach(URL.revokeObjectURL);
  shown = item && { item, addresses: [] };
  say("");
  document.title = page ? page.title : kitTitle;
  find("#own-style").sheet.disabled = find("#shelf").hidden = Boolean(page);
  find("#bar").hidden = find("#reading").hidden = !page;
  find("#reading").replaceChildren(...(page ? [...page.querySelectorAll("style"), ...page.body.children] : []));
  find(page ? "#reading" : "#shelf h1").focus({ preventScroll: true });
  (document.getElementById(name) ?? document.documentElement).scrollIntoView();
  if (shown) shown.isComplete = addFiles(shown);
}

/** The words are there at once, and the photos follow. */
async function addFiles(showing) {
  const waiting = [...find("#reading").querySelectorAll("[data-part]")];
  while (waiting.length) {
    // Each batch costs one layout of the whole Book, and the reader can scroll between two of them.
    await new Promise((resume) => requestAnimationFrame(() => setTimeout(resume)));
    const batch = waiting.splice(0, FILES_AT_ONCE);
    const files = await Promise.all(batch.map((element) => fileOf(element.dataset.part)));
    if (showing !== shown) return;
    const loads = batch.map((element, at) => {
      showing.addresses.push((element.src = URL.createObjectURL(files[at])));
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
  const pieces = (await textOf(item.part)).split(PART_SOURCE);
  for (let at = 1; at < pieces.length; at += 2) pieces[at] = `src="${await asDataAddress(await fileOf(pieces[at]))}"`;
  const href = URL.createObjectURL(new Blob(pieces, { type: "text/html" }));
  Object.assign(document.createElement("a"), { href, download: item.file_name }).click();
}

if (globalThis.crypto?.subtle) {
  find("#no-script").remove();
  find("form").hidden = false;
  find("form").oninput = () => checkCards(false);
  find("form").onsubmit = reportingDamage(openKit);
  find("#bar .return").onclick = () => (location.hash = "");
  find("#bar .save").onclick = reportingDamage(() => save(shown.item));
  find("#bar .print").onclick = () => shown.isComplete.then(() => print());
}
