// Generated from page/src by `python3 noxfile.py -s page`. Do not edit.

// src/jsx.js
import { createElement, Fragment } from "react";

// src/desktop/index.jsx
import * as sdk3 from "@hermes/plugin-sdk";

// src/Page.jsx
import { useEffect as useEffect6, useId as useId5, useState as useState9 } from "react";

// src/backend.js
import { useContext, useEffect, useRef, useState } from "react";

// src/contexts.js
import { createContext } from "react";
var HostContext = createContext(null);
var PageContext = createContext(null);

// src/backend.js
var POLL_MS = 4e3;
var UNREACHABLE = "Hermes did not answer. Check that it is running.";
var NOT_INSTALLED = "Psychopomp is not running in this Hermes. Turn it on with `hermes plugins enable psychopomp`, then restart Hermes.";
var FAILED = "Hermes could not do that. `hermes psychopomp doctor` may say why.";
function explain(error) {
  const status = /\b[45]\d\d(?=:)/.exec(error?.message)?.[0];
  return status === "404" ? NOT_INSTALLED : status ? `${FAILED} (Error ${status})` : UNREACHABLE;
}
function useCall() {
  const { send } = useContext(HostContext);
  return async (method, path, body) => {
    const answer = await send(path, { method, body }).catch((error) => {
      throw new Error(explain(error));
    });
    if (!answer.ok) throw new Error(answer.message);
    return answer;
  };
}
function useRemote(path, { poll = false } = {}) {
  const call = useCall();
  const [state, setState] = useState({});
  const asked = useRef(0);
  const shown = useRef(0);
  const currentPath = useRef(path);
  async function reload() {
    const turn = ++asked.current;
    const result = await call("GET", currentPath.current).then(
      (data) => ({ data, error: "" }),
      (error) => ({ error: error.message })
    );
    if (turn < shown.current) return;
    shown.current = turn;
    setState((before) => ({ ...before, ...result }));
  }
  useEffect(() => {
    currentPath.current = path;
    reload();
    if (!poll) return;
    const isWaiting = () => asked.current > shown.current;
    const timer = setInterval(() => document.hidden || isWaiting() || reload(), POLL_MS);
    return () => clearInterval(timer);
  }, [path]);
  return { ...state, reload };
}
function useAction(perform) {
  const call = useCall();
  const isRunning = useRef(false);
  const [{ busy, error }, setState] = useState({ busy: false, error: "" });
  async function run(event) {
    event?.preventDefault();
    if (isRunning.current) return;
    isRunning.current = true;
    setState({ busy: true, error: "" });
    const message = await perform(call).then(
      () => "",
      (failure) => failure.message
    );
    isRunning.current = false;
    setState({ busy: false, error: message });
  }
  return {
    run,
    error,
    button: { onClick: run, "aria-busy": busy },
    form: { onSubmit: run, "aria-busy": busy, autoComplete: "off" }
  };
}

// src/desktop/kit.jsx
import * as sdk from "@hermes/plugin-sdk";
var VARIANTS = { main: "default", plain: "outline", quiet: "ghost" };
var { Checkbox, Input, Textarea } = sdk;
function Button2({ look = "plain", ...props }) {
  return /* @__PURE__ */ createElement(sdk.Button, { type: "button", className: "pp-button", variant: VARIANTS[look], ...props });
}

// src/book/Book.jsx
import { useContext as useContext5, useEffect as useEffect3, useRef as useRef2, useState as useState4 } from "react";

// src/parts/reveal.js
function reveal(element) {
  element.scrollIntoView({ block: "nearest", container: "nearest" });
}

// src/parts/Drawing.jsx
var DRAWINGS = {
  sprig: {
    wash: "M32 22c-5-5-4-12 0-18 4 6 5 13 0 18zM32 36c-9 0-14-6-16-14 9 1 14 6 16 14zM32 36c9 0 14-6 16-14-9 1-14 6-16 14zM32 51c-11 1-18-5-22-13 11-1 18 4 22 13zM32 51c11 1 18-5 22-13-11-1-18 4-22 13z",
    line: "M32 61V18M32 36l-8-7M32 36l8-7M32 51l-11-7M32 51l11-7"
  },
  book: {
    wash: "M21 25a11 11 0 0 1 22 0c-4 0-8 2-11 5-3-3-7-5-11-5z",
    line: "M32 30c-6-6-16-6-24-4v25c8-2 18-2 24 4 6-6 16-6 24-4V26c-8-2-18-2-24 4v25M14 34c4-1 9 0 12 2M14 41c4-1 9 0 12 2M50 34c-4-1-9 0-12 2M50 41c-4-1-9 0-12 2M32 5v4M17 10l3 3M47 10l-3 3"
  },
  moon: {
    wash: "M30 11a21 21 0 1 0 22 29 18 18 0 0 1-22-29z",
    line: "M30 11a21 21 0 1 0 22 29 18 18 0 0 1-22-29zM44 13v8M40 17h8M54 24v5M51.5 26.5h5"
  },
  checkIns: {
    wash: "M16 13h32a9 9 0 0 1 9 9v14a9 9 0 0 1-9 9H28l-11 9v-9h-1a9 9 0 0 1-9-9V22a9 9 0 0 1 9-9z",
    line: "M16 13h32a9 9 0 0 1 9 9v14a9 9 0 0 1-9 9H28l-11 9v-9h-1a9 9 0 0 1-9-9V22a9 9 0 0 1 9-9zM19 29a2 2 0 1 0 4 0 2 2 0 0 0-4 0M30 29a2 2 0 1 0 4 0 2 2 0 0 0-4 0M41 29a2 2 0 1 0 4 0 2 2 0 0 0-4 0"
  },
  lantern: {
    wash: "M22 23h20l3 27H19z",
    line: "M22 23h20l3 27H19zM19 23h26l-8-8H27zM17 50h30v6H17zM27.5 15a6 6 0 1 1 9 0M32 31c3 4 5 6 5 9a5 5 0 0 1-10 0c0-3 2-5 5-9zM6 36h5M53 36h5M9 25l4 2M55 25l-4 2"
  },
  letter: {
    wash: "M18 19h40L38 37z",
    line: "M18 19h40v29H18zM18 19l20 18 20-18M18 48l15-15M58 48L43 33M4 26h9M8 34h5M2 42h11"
  }
};
function Drawing({ name }) {
  const { wash, line } = DRAWINGS[name];
  return /* @__PURE__ */ createElement("svg", { className: "pp-drawing", viewBox: "0 0 64 64", "aria-hidden": "true" }, /* @__PURE__ */ createElement("path", { className: "pp-wash", d: wash }), /* @__PURE__ */ createElement("path", { d: line }));
}

// src/parts/states.jsx
function Message({ children }) {
  return children.split(/`([^`]+)`/).map((part, index) => index % 2 ? /* @__PURE__ */ createElement("code", { key: index }, part) : part);
}
function Problem({ onRetry, children }) {
  if (!children) return null;
  return /* @__PURE__ */ createElement("div", { className: "pp-problem", role: "alert" }, /* @__PURE__ */ createElement("p", null, /* @__PURE__ */ createElement(Message, null, children)), onRetry && /* @__PURE__ */ createElement(Button2, { onClick: onRetry }, "Try again"));
}
function Loading({ children }) {
  return /* @__PURE__ */ createElement("p", { className: "pp-loading", role: "status" }, children);
}
function Empty({ drawing, title, children }) {
  return /* @__PURE__ */ createElement("div", { className: "pp-empty" }, /* @__PURE__ */ createElement(Drawing, { name: drawing }), /* @__PURE__ */ createElement("h2", null, title), children);
}

// src/unsaved.js
import { useContext as useContext2, useState as useState2 } from "react";
var Unsaved = class {
  #profiles = /* @__PURE__ */ new Map();
  of(profile) {
    if (!this.#profiles.has(profile)) this.#profiles.set(profile, {});
    return this.#profiles.get(profile);
  }
  get hasWords() {
    return [...this.#profiles.values()].some(({ letter, page }) => letter?.words || page?.text);
  }
};
function useUnsaved(name) {
  const { unsaved } = useContext2(HostContext);
  const [value, setValue] = useState2(unsaved[name]);
  return [value, (next) => setValue(unsaved[name] = next)];
}

// src/parts/arrows.js
var STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };
function moveWithArrows(event) {
  const buttons = [...event.currentTarget.querySelectorAll("button")];
  const index = { Home: 0, End: -1 }[event.key] ?? buttons.indexOf(event.target) + STEPS[event.key];
  if (Number.isNaN(index) || event.altKey || event.metaKey) return;
  event.preventDefault();
  const next = buttons.at(index % buttons.length);
  next.focus();
  next.click();
}

// src/words.js
var PAGE_PROMPT = "Let's write my page.";
var CONFIDENTIAL_WINDOW = "Sealed letter, for no other eyes";
function count(number, noun) {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}
function spellMoment(seconds, style = { dateStyle: "long" }) {
  return new Date(seconds * 1e3).toLocaleString("en-GB", style);
}
function spellDay(day, style, daysLater = 0) {
  return spellMoment(Date.parse(day) / 1e3 + daysLater * 86400, { ...style, timeZone: "UTC" });
}

// src/book/Contents.jsx
function Contents({ pages, chosenId, onChoose }) {
  return /* @__PURE__ */ createElement("ol", { className: "pp-contents", "aria-label": "Contents", onKeyDown: moveWithArrows }, pages.map((page) => /* @__PURE__ */ createElement("li", { key: page.id }, /* @__PURE__ */ createElement(
    "button",
    {
      type: "button",
      "aria-current": page.id === chosenId,
      tabIndex: page.id === chosenId ? 0 : -1,
      onClick: () => onChoose(page.id)
    },
    /* @__PURE__ */ createElement("bdi", null, page.heading),
    /* @__PURE__ */ createElement("span", { className: "pp-soft" }, page.is_draft ? "Draft \xB7 " : page.kept_back && "Kept back \xB7 ", spellDay(page.day, { day: "numeric", month: "short" }))
  ))));
}

// src/parts/actions.jsx
import { useContext as useContext3, useEffect as useEffect2, useId, useState as useState3 } from "react";
var COPIED_MS = 2500;
function Act({ perform, ...props }) {
  const action = useAction(perform);
  return /* @__PURE__ */ createElement(Fragment, null, /* @__PURE__ */ createElement(Button2, { ...action.button, ...props }), /* @__PURE__ */ createElement(Problem, null, action.error));
}
function Question({ yes, no, perform, onClose, children }) {
  const id = useId();
  return /* @__PURE__ */ createElement(
    "div",
    {
      className: "pp-question",
      role: "alertdialog",
      "aria-labelledby": id,
      onKeyDown: (event) => event.key === "Escape" && onClose()
    },
    /* @__PURE__ */ createElement("p", { id }, children),
    /* @__PURE__ */ createElement("div", { className: "pp-row" }, /* @__PURE__ */ createElement(Button2, { autoFocus: true, onClick: onClose }, no), /* @__PURE__ */ createElement(Act, { look: "main", perform: (call) => perform(call).then(onClose) }, yes))
  );
}
function AskFirst({ question, yes, no = "Keep it", perform, ...props }) {
  const [stage, setStage] = useState3("unasked");
  return stage === "asking" ? /* @__PURE__ */ createElement(Question, { yes, no, perform, onClose: () => setStage("answered") }, question) : /* @__PURE__ */ createElement(Button2, { look: "quiet", autoFocus: stage === "answered", onClick: () => setStage("asking"), ...props });
}
function Copy({ text, children, ...props }) {
  const { copy } = useContext3(HostContext);
  const [isCopied, setCopied] = useState3(false);
  useEffect2(() => {
    const timer = setTimeout(setCopied, COPIED_MS, false);
    return () => clearTimeout(timer);
  }, [isCopied]);
  async function perform() {
    try {
      await copy(text);
    } catch {
      throw new Error("The clipboard is out of reach here. Select the text and copy it yourself.");
    }
    setCopied(true);
  }
  return /* @__PURE__ */ createElement(Act, { perform, "aria-live": "polite", ...props }, isCopied ? "Copied" : children);
}

// src/book/Leaf.jsx
function Leaf({ page, children }) {
  return /* @__PURE__ */ createElement("article", { className: "pp-paper pp-leaf" }, /* @__PURE__ */ createElement("header", null, /* @__PURE__ */ createElement("p", { className: "pp-label" }, page.occasion, page.is_draft ? " \xB7 Draft" : page.kept_back && " \xB7 Kept back"), /* @__PURE__ */ createElement("h2", { dir: "auto" }, page.heading)), /* @__PURE__ */ createElement("div", { className: "pp-prose" }, page.paragraphs.map((paragraph, index) => /* @__PURE__ */ createElement("p", { key: index, dir: "auto" }, paragraph))), /* @__PURE__ */ createElement("footer", { className: "pp-stack" }, children));
}

// src/book/OpenPage.jsx
function OpenPage({ page, onEdit, onChanged }) {
  const { id, title, text, kept_back } = page;
  const change = (notice, method, path, body) => (call) => call(method, `/pages/${id}${path}`, body).then(() => onChanged(id, notice));
  const keptNotice = kept_back ? "The page will be shared." : "The page is yours alone, and will not be shared.";
  return /* @__PURE__ */ createElement(Leaf, { page }, /* @__PURE__ */ createElement("div", { className: "pp-row pp-centred" }, page.is_draft && /* @__PURE__ */ createElement(Act, { look: "main", perform: change("The page is in your Book.", "POST", "/add") }, "Add to my Book"), /* @__PURE__ */ createElement(Button2, { look: "quiet", onClick: () => onEdit({ id, title, text, saved: { title, text } }) }, "Edit"), !page.is_draft && /* @__PURE__ */ createElement(Act, { look: "quiet", perform: change(keptNotice, "PATCH", "", { kept_back: !kept_back }) }, kept_back ? "Share it again" : "Keep it back"), /* @__PURE__ */ createElement(
    AskFirst,
    {
      question: "The page will be gone for good.",
      yes: "Delete it",
      perform: change("The page is deleted.", "DELETE", "")
    },
    "Delete"
  )));
}

// src/book/PageForm.jsx
import { useId as useId3 } from "react";

// src/parts/Discard.jsx
function Discard({ hasWords, onDiscard }) {
  return hasWords ? /* @__PURE__ */ createElement(
    AskFirst,
    {
      question: "What you have written here will be lost.",
      yes: "Discard it",
      no: "Keep writing",
      perform: async () => onDiscard()
    },
    "Cancel"
  ) : /* @__PURE__ */ createElement(Button2, { look: "quiet", onClick: onDiscard }, "Cancel");
}

// src/parts/Field.jsx
import { useId as useId2 } from "react";
function Field({ as: Control = Input, label, hint, onChange, ...props }) {
  const id = useId2();
  return /* @__PURE__ */ createElement("div", { className: "pp-field" }, /* @__PURE__ */ createElement("label", { htmlFor: id }, label), /* @__PURE__ */ createElement(
    Control,
    {
      id,
      dir: "auto",
      "aria-describedby": hint && `${id}hint`,
      onChange: (event) => onChange(event.target.value),
      ...props
    }
  ), hint && /* @__PURE__ */ createElement("p", { id: `${id}hint`, className: "pp-soft" }, hint));
}

// src/book/PageForm.jsx
var BLANK_PAGE = { id: null, title: "", text: "", saved: { title: "", text: "" } };
function PageForm({ page, onChange, onSaved, onClose }) {
  const headingId = useId3();
  const { id, title, text, saved } = page;
  const field = (name) => ({ value: page[name], onChange: (value) => onChange({ ...page, [name]: value }) });
  const save = useAction(async (call) => {
    const answer = await call(id ? "PATCH" : "POST", id ? `/pages/${id}` : "/pages", { title, text });
    await onSaved(answer.page);
  });
  return /* @__PURE__ */ createElement("form", { className: "pp-paper pp-narrow pp-stack", "aria-labelledby": headingId, ...save.form }, /* @__PURE__ */ createElement("h2", { id: headingId }, id ? "Edit this page" : "A page of your life"), /* @__PURE__ */ createElement(Field, { label: "Title (optional)", autoFocus: true, ...field("title") }), /* @__PURE__ */ createElement(
    Field,
    {
      as: Textarea,
      label: "Your page",
      hint: "What did you do? What moved you? Who did you love, and what are you grateful for?",
      rows: 12,
      ...field("text")
    }
  ), /* @__PURE__ */ createElement("div", { className: "pp-row" }, /* @__PURE__ */ createElement(Button2, { look: "main", type: "submit" }, id ? "Save" : "Add to my Book"), /* @__PURE__ */ createElement(Discard, { hasWords: title !== saved.title || text !== saved.text, onDiscard: onClose }), /* @__PURE__ */ createElement(Problem, null, save.error)));
}

// src/book/Preview.jsx
var DOWNLOAD_MS = 6e4;
function Preview({ onClose }) {
  const { data: book, error, reload } = useRemote("/book");
  return /* @__PURE__ */ createElement("div", { className: "pp-stack" }, /* @__PURE__ */ createElement("div", { className: "pp-row" }, /* @__PURE__ */ createElement(Button2, { autoFocus: true, onClick: onClose }, "Back to my pages"), /* @__PURE__ */ createElement("p", { className: "pp-soft pp-grows" }, book && `${count(book.pages, "page")}, as your witness would receive it. Pages kept back are left out.`), /* @__PURE__ */ createElement(Download, { look: "main" })), book ? /* @__PURE__ */ createElement("iframe", { className: "pp-preview", title: "The Book", sandbox: "", srcDoc: withOwnLinks(book.html) }) : error ? /* @__PURE__ */ createElement(Problem, { onRetry: reload }, error) : /* @__PURE__ */ createElement(Loading, null, "Binding your Book\u2026"));
}
function withOwnLinks(html) {
  return html.replace("<head>", '<head><base href="about:srcdoc">');
}
function Download({ look }) {
  async function download(call) {
    const { name, html } = await call("GET", "/book");
    const href = URL.createObjectURL(new Blob([html], { type: "text/html" }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
  }
  return /* @__PURE__ */ createElement(Act, { look, perform: download }, "Download");
}

// src/book/StartPage.jsx
import { useContext as useContext4 } from "react";
function StartPage({ onWrite }) {
  const { openChat: openChat2 } = useContext4(HostContext);
  return /* @__PURE__ */ createElement("div", { className: "pp-row" }, openChat2 && /* @__PURE__ */ createElement(Act, { perform: () => openChat2(PAGE_PROMPT) }, "Write with Hermes"), /* @__PURE__ */ createElement(Button2, { onClick: onWrite }, openChat2 ? "Write it myself" : "Write a page"), !openChat2 && /* @__PURE__ */ createElement("p", { className: "pp-soft" }, "or tell Hermes: \u201C", PAGE_PROMPT, "\u201D"));
}

// src/book/Year.jsx
var THURSDAY = 3;
function Year({ year, chosenId, onChoose, onTurn }) {
  const months = Map.groupBy(year.weeks, (week) => spellDay(week.monday, { month: "long" }, THURSDAY));
  const written = year.weeks.filter((week) => week.pages.length).length;
  const earlier = year.years.findLast((other) => other < year.year);
  const later = year.years.find((other) => other > year.year);
  return /* @__PURE__ */ createElement("section", { className: "pp-year", "aria-label": "The year in weeks" }, /* @__PURE__ */ createElement("header", { className: "pp-row" }, /* @__PURE__ */ createElement("h2", null, year.year), /* @__PURE__ */ createElement("p", { className: "pp-soft pp-grows" }, written, " of ", year.weeks.length, " weeks written"), earlier && /* @__PURE__ */ createElement(Button2, { look: "quiet", onClick: () => onTurn(earlier) }, "\u2039 ", earlier), later && /* @__PURE__ */ createElement(Button2, { look: "quiet", onClick: () => onTurn(later) }, later, " \u203A")), /* @__PURE__ */ createElement("ol", null, [...months].map(([month, weeks]) => /* @__PURE__ */ createElement("li", { key: month }, /* @__PURE__ */ createElement("p", { className: "pp-label" }, month), weeks.map((week) => /* @__PURE__ */ createElement(Week, { key: week.number, ...week, chosenId, onChoose }))))));
}
function Week({ number, monday, pages, when, chosenId, onChoose }) {
  const title = `Week ${number}, beginning ${spellDay(monday, { day: "numeric", month: "long" })}`;
  const props = { className: `pp-week pp-${when}`, title };
  if (!pages.length) return /* @__PURE__ */ createElement("span", { ...props });
  const index = pages.indexOf(chosenId);
  return /* @__PURE__ */ createElement(
    "button",
    {
      type: "button",
      tabIndex: -1,
      "aria-current": index >= 0,
      onClick: () => onChoose(pages[(index + 1) % pages.length]),
      ...props
    }
  );
}

// src/book/Book.jsx
function Book({ intent }) {
  const { status, changed } = useContext5(PageContext);
  const [number, setNumber] = useState4(null);
  const { data: year, error, reload } = useRemote(number ? `/year/${number}` : "/year", { poll: true });
  const [chosenId, setChosenId] = useState4(null);
  const [isPreviewing, setPreviewing] = useState4(false);
  const [writing, setWriting] = useUnsaved("page");
  const recto = useRef2(null);
  useEffect3(() => {
    if (intent === "write" && !writing) setWriting(BLANK_PAGE);
  }, []);
  async function pageChanged(id, notice) {
    setChosenId(id);
    await reload();
    await changed(notice);
  }
  async function saved(page2) {
    if (!writing.id) setNumber(null);
    await pageChanged(page2.id, writing.id ? "Your changes are saved." : "The page is in your Book.");
    setWriting(null);
  }
  function choose(id) {
    setChosenId(id);
    if (recto.current.offsetLeft === recto.current.parentElement.offsetLeft) reveal(recto.current);
  }
  if (writing) {
    return /* @__PURE__ */ createElement(PageForm, { page: writing, onChange: setWriting, onSaved: saved, onClose: () => setWriting(null) });
  }
  if (isPreviewing) return /* @__PURE__ */ createElement(Preview, { onClose: () => setPreviewing(false) });
  if (!year)
    return error ? /* @__PURE__ */ createElement(Problem, { onRetry: reload }, error) : /* @__PURE__ */ createElement(Loading, null, "Turning the pages\u2026");
  const pages = [...year.pages, ...year.drafts].toReversed();
  const page = pages.find(({ id }) => id === chosenId) ?? pages[0];
  const start = /* @__PURE__ */ createElement(StartPage, { onWrite: () => setWriting(BLANK_PAGE) });
  return /* @__PURE__ */ createElement("div", { className: "pp-spread" }, /* @__PURE__ */ createElement("div", { className: "pp-stack pp-roomy" }, /* @__PURE__ */ createElement(Year, { year, chosenId: page?.id, onChoose: choose, onTurn: setNumber }), page && start, page && /* @__PURE__ */ createElement(Contents, { pages, chosenId: page.id, onChoose: choose }), status.pages > 0 && /* @__PURE__ */ createElement("div", { className: "pp-row" }, /* @__PURE__ */ createElement(Button2, { onClick: () => setPreviewing(true) }, "Preview the Book"), /* @__PURE__ */ createElement(Download, { look: "quiet" }))), /* @__PURE__ */ createElement("div", { ref: recto }, page ? /* @__PURE__ */ createElement(OpenPage, { key: page.id, page, onEdit: setWriting, onChanged: pageChanged }) : /* @__PURE__ */ createElement("div", { className: "pp-paper pp-blank" }, /* @__PURE__ */ createElement(
    Empty,
    {
      drawing: "book",
      title: status.pages ? "A new year, still unwritten" : "The first page is yours"
    },
    /* @__PURE__ */ createElement("p", { className: "pp-soft" }, "A few lines are enough. Next week, there will be a few more."),
    start
  ))));
}

// src/letters/Letters.jsx
import { useContext as useContext7 } from "react";

// src/letters/LetterForm.jsx
import { useContext as useContext6, useId as useId4, useState as useState5 } from "react";
var BLANK_LETTER = { to: "", subject: "", channel: "", fallback: true, words: "" };
function LetterForm({ letter, onChange, onClose }) {
  const { status, changed } = useContext6(PageContext);
  const id = useId4();
  const [route, setRoute] = useState5("");
  const [hasDeclined, setDeclined] = useState5(false);
  const { words, ...envelope } = { ...letter, fallback: letter.fallback || !letter.channel.trim() };
  const edit = (name) => (value) => {
    setRoute("");
    setDeclined(false);
    onChange({ ...letter, [name]: value });
  };
  const field = (name) => ({ value: letter[name], onChange: edit(name) });
  const check = useAction(async (call) => {
    if (!words.trim()) throw new Error("The letter is empty.");
    setRoute((await call("POST", "/letters/check", envelope)).route);
  });
  function keepWriting() {
    setRoute("");
    setDeclined(true);
  }
  async function seal(call) {
    const sealed = await call("POST", "/letters", { ...envelope, words });
    await changed(`Your letter to ${sealed.envelope.to} is sealed.`);
    onClose();
  }
  return /* @__PURE__ */ createElement("form", { className: "pp-paper pp-narrow pp-stack pp-letter", "aria-labelledby": id, ...check.form }, /* @__PURE__ */ createElement("h2", { id }, CONFIDENTIAL_WINDOW), /* @__PURE__ */ createElement("div", { className: "pp-pair" }, /* @__PURE__ */ createElement(Field, { label: "To", autoFocus: true, ...field("to") }), /* @__PURE__ */ createElement(Field, { label: "On the envelope (optional, not sealed)", ...field("subject") })), /* @__PURE__ */ createElement(
    Field,
    {
      as: Textarea,
      label: "Your letter",
      rows: 11,
      spellCheck: false,
      translate: "no",
      ...field("words")
    }
  ), /* @__PURE__ */ createElement(
    Field,
    {
      label: "Their chat (optional)",
      hint: "Such as telegram:12345, or a witness\u2019s name. Without one, your witness passes it on.",
      list: `${id}chats`,
      ...field("channel")
    }
  ), /* @__PURE__ */ createElement("datalist", { id: `${id}chats` }, status.witnesses.map(
    (witness) => witness.address && /* @__PURE__ */ createElement("option", { key: witness.id, value: witness.name })
  )), letter.channel.trim() && /* @__PURE__ */ createElement("div", { className: "pp-choice" }, /* @__PURE__ */ createElement(Checkbox, { id: `${id}fallback`, checked: letter.fallback, onCheckedChange: edit("fallback") }), /* @__PURE__ */ createElement("label", { htmlFor: `${id}fallback` }, "If that chat fails for a day, give the letter to my witness")), route ? /* @__PURE__ */ createElement(Question, { yes: "Seal it", no: "Keep writing", perform: seal, onClose: keepWriting }, "Once it is sealed, you cannot read it again. ", route) : /* @__PURE__ */ createElement("div", { className: "pp-row" }, /* @__PURE__ */ createElement(Button2, { look: "main", type: "submit", autoFocus: hasDeclined }, "Seal the letter"), /* @__PURE__ */ createElement(Discard, { hasWords: Boolean(words.trim()), onDiscard: onClose }), /* @__PURE__ */ createElement(Problem, null, check.error)));
}

// src/letters/Letters.jsx
function Letters() {
  const { envelopes } = useContext7(PageContext).status;
  const [letter, setLetter] = useUnsaved("letter");
  if (letter) return /* @__PURE__ */ createElement(LetterForm, { letter, onChange: setLetter, onClose: () => setLetter(null) });
  return /* @__PURE__ */ createElement(Fragment, null, /* @__PURE__ */ createElement(Empty, { drawing: "letter", title: envelopes.length ? "Your sealed letters" : "Is there something to say?" }, /* @__PURE__ */ createElement("p", { className: "pp-soft" }, "A letter written here never passes through the model. It is encrypted as you seal it, and opened only to be delivered."), /* @__PURE__ */ createElement(Button2, { look: "main", onClick: () => setLetter(BLANK_LETTER) }, "Write a letter")), envelopes.length > 0 && /* @__PURE__ */ createElement("ul", { className: "pp-envelopes", "aria-label": "Envelopes" }, envelopes.map((envelope) => /* @__PURE__ */ createElement(Envelope, { key: envelope.id, ...envelope }))));
}
function Envelope({ id, to, subject, route, sealed_at, carried_at }) {
  const { changed } = useContext7(PageContext);
  return /* @__PURE__ */ createElement("li", { className: "pp-stack" }, /* @__PURE__ */ createElement("div", { className: "pp-envelope pp-paper" }, /* @__PURE__ */ createElement("svg", { className: "pp-flap", viewBox: "0 0 100 30", preserveAspectRatio: "none", "aria-hidden": "true" }, /* @__PURE__ */ createElement("path", { d: "M0 0L50 30L100 0" })), /* @__PURE__ */ createElement("span", { className: "pp-seal" }, /* @__PURE__ */ createElement(Drawing, { name: "sprig" })), /* @__PURE__ */ createElement("h3", null, /* @__PURE__ */ createElement("i", null, "For"), " ", /* @__PURE__ */ createElement("bdi", null, to)), subject && /* @__PURE__ */ createElement("p", { dir: "auto" }, subject), /* @__PURE__ */ createElement("p", { className: "pp-label" }, carried_at ? `Carried ${spellMoment(carried_at)}` : `Sealed ${spellMoment(sealed_at)}`)), /* @__PURE__ */ createElement("p", { className: "pp-soft" }, route), /* @__PURE__ */ createElement("div", { className: "pp-row pp-centred" }, /* @__PURE__ */ createElement(
    AskFirst,
    {
      "aria-label": `Withdraw the letter to ${to}`,
      question: "The letter will be destroyed unread. This cannot be undone.",
      yes: "Withdraw it",
      perform: (call) => call("DELETE", `/letters/${id}`).then(() => changed("The letter is withdrawn."))
    },
    "Withdraw"
  )));
}

// src/Masthead.jsx
import { useContext as useContext8 } from "react";
function Masthead({ error }) {
  const { status, changed } = useContext8(PageContext);
  const { phase, sentence } = status.watch;
  const mood = phase === "resting" || phase === "watching" ? phase : "worried";
  async function sayHere(call) {
    await call("POST", "/alive");
    await changed("It is good to hear from you. The count has begun afresh.");
  }
  return /* @__PURE__ */ createElement("header", { className: "pp-masthead" }, /* @__PURE__ */ createElement(Drawing, { name: "sprig" }), /* @__PURE__ */ createElement("h1", null, status.name ? /* @__PURE__ */ createElement(Fragment, null, /* @__PURE__ */ createElement("i", null, "The Book of"), " ", /* @__PURE__ */ createElement("bdi", null, status.name)) : "Your Book"), /* @__PURE__ */ createElement("p", { className: `pp-sentence pp-${mood}`, role: "status" }, sentence), mood === "worried" && /* @__PURE__ */ createElement(Act, { look: "main", perform: sayHere }, "I am here"), /* @__PURE__ */ createElement(Problem, null, error && `${error} What you see may be out of date.`), status.warnings.map((warning) => /* @__PURE__ */ createElement(Problem, { key: warning }, warning)));
}

// src/rehearsal/Rehearsal.jsx
import { useEffect as useEffect5, useState as useState7 } from "react";

// src/rehearsal/Run.jsx
import { useContext as useContext9, useEffect as useEffect4, useRef as useRef3, useState as useState6 } from "react";

// src/rehearsal/Note.jsx
var DRAWINGS2 = { book: "book", letter: "letter", check_in: "checkIns", request: "lantern" };
var LONGEST_WAIT = 6;
function notesOf({ day, messages }) {
  return messages.map((message) => ({ ...message, day }));
}
function Note({ day, kind, role, to, address, text, envelope, order = 0 }) {
  const cargo = kind === "book" ? "Your Book" : kind === "letter" && `Your letter to ${envelope}, still sealed`;
  return /* @__PURE__ */ createElement("article", { className: "pp-note", "data-role": role, style: { "--pp-order": Math.min(order, LONGEST_WAIT) } }, /* @__PURE__ */ createElement(Drawing, { name: DRAWINGS2[kind] ?? "sprig" }), /* @__PURE__ */ createElement("div", { className: "pp-paper" }, /* @__PURE__ */ createElement("header", null, /* @__PURE__ */ createElement("h3", null, "To ", /* @__PURE__ */ createElement("bdi", null, to)), /* @__PURE__ */ createElement("p", { className: "pp-soft" }, [address, day && `day ${day}`].filter(Boolean).join(" \xB7 "))), /* @__PURE__ */ createElement("p", { className: "pp-said" }, text), cargo && /* @__PURE__ */ createElement("p", { className: "pp-cargo" }, cargo)));
}

// src/rehearsal/Run.jsx
function Run({ days, witness, code, notes, onClose }) {
  const [shown, setShown] = useState6(0);
  const [isPaused, setPaused] = useState6(false);
  const [passage, setPassage] = useState6(null);
  const isPassing = shown < days.length;
  useEffect4(() => {
    if (!isPassing || isPaused) return;
    const timer = setTimeout(setShown, days[shown].seconds * 1e3, shown + 1);
    return () => clearTimeout(timer);
  }, [shown, isPaused]);
  const past = days.slice(0, shown + 1);
  const sent = past.flatMap(notesOf);
  const end = useRef3(null);
  useEffect4(() => {
    reveal(end.current);
  }, [sent.length, isPassing]);
  return /* @__PURE__ */ createElement("div", { className: "pp-narrow pp-stack pp-run" }, /* @__PURE__ */ createElement("header", { className: "pp-calendar pp-stack" }, /* @__PURE__ */ createElement("div", { className: "pp-row" }, /* @__PURE__ */ createElement("h2", null, "Day ", (passage ?? past.at(-1)).day), /* @__PURE__ */ createElement("p", { className: "pp-label pp-grows" }, "Only a rehearsal"), isPassing && /* @__PURE__ */ createElement(Fragment, null, /* @__PURE__ */ createElement(Button2, { look: "quiet", autoFocus: true, onClick: () => setPaused(!isPaused) }, isPaused ? "Go on" : "Pause"), /* @__PURE__ */ createElement(Button2, { look: "quiet", onClick: () => setShown(days.length) }, "Skip ahead"))), /* @__PURE__ */ createElement("div", { className: "pp-days", "aria-hidden": "true" }, days.map(({ day, messages }, index) => /* @__PURE__ */ createElement("i", { key: day, "data-past": index <= shown, "data-eventful": messages.length > 0 })))), /* @__PURE__ */ createElement("p", { className: "pp-soft" }, notes.join(" ")), /* @__PURE__ */ createElement("div", { className: "pp-stack", role: "log", "aria-label": "Messages" }, sent.length === 0 && /* @__PURE__ */ createElement("p", { className: "pp-loading" }, "The days go by, and Hermes does not hear from you."), sent.map((note, index) => /* @__PURE__ */ createElement(Note, { key: index, ...note })), passage && /* @__PURE__ */ createElement(Passage, { witness, ...passage })), passage ? /* @__PURE__ */ createElement(Empty, { drawing: "book", title: "And here you are, with pages still to write" }, /* @__PURE__ */ createElement("p", { className: "pp-soft" }, "That was all of it. Nothing was sent, and your letters are still sealed."), /* @__PURE__ */ createElement(Button2, { onClick: onClose }, "Close the rehearsal")) : !isPassing && /* @__PURE__ */ createElement(PlayWitness, { witness, code, onConfirmed: setPassage, onClose }), /* @__PURE__ */ createElement("div", { ref: end }));
}
function PlayWitness({ witness, code, onConfirmed, onClose }) {
  const { changed } = useContext9(PageContext);
  const [typed, setTyped] = useState6("");
  const send = useAction(async (call) => {
    onConfirmed({ ...await call("POST", "/rehearsal/confirm", { code: typed }), typed });
    await changed();
  });
  return /* @__PURE__ */ createElement("form", { className: "pp-paper pp-stack pp-turn", ...send.form }, /* @__PURE__ */ createElement("h3", null, "Now you are ", /* @__PURE__ */ createElement("bdi", null, witness)), /* @__PURE__ */ createElement("p", { className: "pp-soft" }, "Hermes would wait here for as long as it takes. Only the code moves it on."), /* @__PURE__ */ createElement("div", { className: "pp-row pp-inline-form" }, /* @__PURE__ */ createElement(Field, { label: "The code", placeholder: "PSY-", autoFocus: true, value: typed, onChange: setTyped }), /* @__PURE__ */ createElement(Button2, { look: "main", type: "submit" }, "Send the code")), /* @__PURE__ */ createElement("div", { className: "pp-row" }, /* @__PURE__ */ createElement(Button2, { look: "quiet", onClick: () => setTyped(code) }, "Type it for me"), /* @__PURE__ */ createElement(Button2, { look: "quiet", onClick: onClose }, "Stop here"), /* @__PURE__ */ createElement(Problem, null, send.error)));
}
function Passage({ witness, typed, reply, day, messages }) {
  const start = useRef3(null);
  useEffect4(() => {
    start.current.focus({ preventScroll: true });
    reveal(start.current);
  }, []);
  const notes = [{ role: "witness", to: witness, text: reply }, ...notesOf({ day, messages })];
  return /* @__PURE__ */ createElement("div", { className: "pp-stack pp-passage", ref: start, tabIndex: -1 }, /* @__PURE__ */ createElement("p", { className: "pp-answer" }, /* @__PURE__ */ createElement("bdi", null, witness), ": ", /* @__PURE__ */ createElement("code", null, typed)), notes.map((note, index) => /* @__PURE__ */ createElement(Note, { key: index, ...note, order: index })));
}

// src/rehearsal/Rehearsal.jsx
function Rehearsal({ intent }) {
  const [rehearsal, setRehearsal] = useState7(null);
  const begin = useAction(async (call) => setRehearsal(await call("POST", "/rehearsal")));
  useEffect5(() => {
    if (intent === "begin") begin.run();
  }, []);
  if (rehearsal) return /* @__PURE__ */ createElement(Run, { ...rehearsal, onClose: () => setRehearsal(null) });
  return /* @__PURE__ */ createElement(Empty, { drawing: "moon", title: "See the whole passage, safely" }, /* @__PURE__ */ createElement("p", { className: "pp-soft" }, "The real watch runs on a copy of your setup while the days fly by. You read every message, and then you play your witness. Nothing is sent, and no letter is opened."), /* @__PURE__ */ createElement(Button2, { look: "main", ...begin.button }, "Rehearse it in 20 seconds"), /* @__PURE__ */ createElement(Problem, null, begin.error));
}

// src/watch/Watch.jsx
import { useContext as useContext13 } from "react";

// src/watch/Checklist.jsx
import { useContext as useContext12 } from "react";

// src/witnesses/Invite.jsx
import { useContext as useContext10, useState as useState8 } from "react";
function useInvitation() {
  const { status, changed } = useContext10(PageContext);
  const [invitation, setInvitation] = useUnsaved("invitation");
  const isOpen = status.witnesses.some(({ id, state }) => id === invitation?.id && state === "invited");
  async function invite(call, name) {
    setInvitation(await call("POST", "/witnesses", { name }));
    await changed();
  }
  return { invitation: isOpen && invitation, invite };
}
function Invite() {
  return /* @__PURE__ */ createElement(InviteForm, { ...useInvitation() });
}
function InviteForm({ invitation, invite }) {
  const [name, setName] = useState8("");
  const action = useAction((call) => invite(call, name).then(() => setName("")));
  return /* @__PURE__ */ createElement(Fragment, null, /* @__PURE__ */ createElement("form", { className: "pp-row pp-inline-form", ...action.form }, /* @__PURE__ */ createElement(Field, { label: "Your witness\u2019s name", value: name, onChange: setName }), /* @__PURE__ */ createElement(Button2, { type: "submit" }, "Invite"), /* @__PURE__ */ createElement(Problem, null, action.error)), invitation && /* @__PURE__ */ createElement("section", { className: "pp-invitation pp-stack", "aria-label": "Invitation", "aria-live": "polite" }, /* @__PURE__ */ createElement("p", { className: "pp-label" }, "Send this to ", /* @__PURE__ */ createElement("bdi", null, invitation.name), " yourself"), /* @__PURE__ */ createElement("blockquote", null, invitation.message), invitation.notes.map((note) => /* @__PURE__ */ createElement("p", { className: "pp-soft", key: note }, /* @__PURE__ */ createElement(Message, null, note))), /* @__PURE__ */ createElement("div", { className: "pp-row" }, /* @__PURE__ */ createElement(Copy, { look: "main", text: invitation.message }, "Copy the message"))));
}

// src/watch/Chats.jsx
import { useContext as useContext11 } from "react";
var COMMAND = "/psychopomp here";
function Chats() {
  const { status, changed } = useContext11(PageContext);
  if (!status.chats.length) {
    return /* @__PURE__ */ createElement(Fragment, null, /* @__PURE__ */ createElement("p", { className: "pp-soft" }, "From your phone, send this to your Hermes in a private chat."), /* @__PURE__ */ createElement("div", { className: "pp-row" }, /* @__PURE__ */ createElement("code", { className: "pp-command" }, COMMAND), /* @__PURE__ */ createElement(Copy, { text: COMMAND }, "Copy")));
  }
  async function test(call) {
    const { addresses } = await call("POST", "/test", { witnesses: false });
    await changed(`A test is waiting to go to ${addresses.join(", ")}.`);
  }
  return /* @__PURE__ */ createElement(Fragment, null, status.chats.map(({ address, proved }) => /* @__PURE__ */ createElement("div", { className: "pp-row", key: address }, /* @__PURE__ */ createElement("p", { className: "pp-soft pp-grows" }, proved ? "Hermes can reach you at" : "No message has yet reached", " ", /* @__PURE__ */ createElement("code", null, address)), /* @__PURE__ */ createElement(
    AskFirst,
    {
      "aria-label": `Forget ${address}`,
      question: "Hermes will no longer check in there. Without a chat, the watch rests.",
      yes: "Forget this chat",
      perform: (call) => call("POST", "/chats/forget", { address }).then(() => changed("Forgotten."))
    },
    "Forget"
  ))), /* @__PURE__ */ createElement("div", { className: "pp-row" }, /* @__PURE__ */ createElement("p", { className: "pp-soft pp-grows" }, "To add a chat, send ", /* @__PURE__ */ createElement("code", null, COMMAND), " in it."), /* @__PURE__ */ createElement(Act, { look: "quiet", perform: test }, "Send me a test")));
}

// src/watch/Checklist.jsx
var STEPS2 = { here: Chats, witness: Witness, page: FirstPage, rehearse: Rehearse, watch: KeepWatch };
function Checklist() {
  const { checklist } = useContext12(PageContext).status;
  const done = checklist.filter((step) => step.done).length;
  return /* @__PURE__ */ createElement("section", { className: "pp-paper pp-narrow pp-checklist", "aria-label": "Setup" }, /* @__PURE__ */ createElement("header", null, /* @__PURE__ */ createElement("h2", null, done < checklist.length ? "Five small steps" : "Everything is in place"), /* @__PURE__ */ createElement("p", { className: "pp-label" }, done, " of ", checklist.length, " done")), /* @__PURE__ */ createElement("ol", null, checklist.map(({ id, title, done: done2 }, index) => {
    const Step = STEPS2[id];
    return /* @__PURE__ */ createElement("li", { key: id }, /* @__PURE__ */ createElement("span", { className: "pp-mark", role: "img", "aria-label": done2 ? "Done" : "To do", "data-done": done2 }, done2 ? "\u2713" : index + 1), /* @__PURE__ */ createElement("h3", null, title), /* @__PURE__ */ createElement("div", { className: "pp-stack" }, /* @__PURE__ */ createElement(Step, { done: done2 })));
  })));
}
function Witness({ done }) {
  const { witnesses } = useContext12(PageContext).status;
  const named = (...states) => new Intl.ListFormat("en-GB").format(witnesses.filter((w) => states.includes(w.state)).map((w) => w.name));
  if (done) return /* @__PURE__ */ createElement("p", { className: "pp-soft" }, "Hermes can reach ", named("ready"), ".");
  const awaited = named("invited", "accepted");
  return /* @__PURE__ */ createElement(Fragment, null, /* @__PURE__ */ createElement("p", { className: "pp-soft" }, awaited ? `Waiting for ${awaited}. This step is done once their code has arrived and Hermes has answered.` : "Someone who would know how you are. All they need is a chat app that your Hermes is on."), /* @__PURE__ */ createElement(Invite, null));
}
function FirstPage({ done }) {
  const { status, open } = useContext12(PageContext);
  if (done) return /* @__PURE__ */ createElement("p", { className: "pp-soft" }, "Your Book has ", count(status.pages, "page"), ".");
  return /* @__PURE__ */ createElement(Fragment, null, /* @__PURE__ */ createElement("p", { className: "pp-soft" }, "What you did this week, what moved you, and who you loved."), /* @__PURE__ */ createElement(StartPage, { onWrite: () => open("Book", "write") }));
}
function Rehearse({ done }) {
  const { open } = useContext12(PageContext);
  if (done) return /* @__PURE__ */ createElement("p", { className: "pp-soft" }, "You have seen it from beginning to end.");
  return /* @__PURE__ */ createElement(Fragment, null, /* @__PURE__ */ createElement("p", { className: "pp-soft" }, "See every message that Hermes would send. Nothing is really sent."), /* @__PURE__ */ createElement("div", { className: "pp-row" }, /* @__PURE__ */ createElement(Button2, { onClick: () => open("Rehearsal", "begin") }, "Rehearse it in 20 seconds")));
}
function KeepWatch({ done }) {
  const { status, changed } = useContext12(PageContext);
  const isNext = status.checklist.find((step) => !step.done)?.id === "watch";
  const post = (path, notice) => (call) => call("POST", path).then(() => changed(notice));
  return done ? /* @__PURE__ */ createElement("div", { className: "pp-row" }, /* @__PURE__ */ createElement("p", { className: "pp-soft pp-grows" }, "You need do nothing but live."), /* @__PURE__ */ createElement(
    AskFirst,
    {
      question: "While the watch rests, Hermes will not check in and nothing can be carried.",
      yes: "Let it rest",
      no: "Keep watching",
      perform: post("/rest", "The watch is resting.")
    },
    "Rest the watch"
  )) : /* @__PURE__ */ createElement(Fragment, null, /* @__PURE__ */ createElement("p", { className: "pp-soft" }, "It needs a Hermes that never sleeps. You can let it rest at any time."), /* @__PURE__ */ createElement("div", { className: "pp-row" }, /* @__PURE__ */ createElement(Act, { look: isNext ? "main" : "plain", perform: post("/watch", "Hermes is keeping watch.") }, "Keep watch")));
}

// src/watch/HowItWorks.jsx
function HowItWorks({ watch }) {
  const stations = [
    ["book", "You live", "Each week, Hermes helps you write a page of it."],
    ["moon", "A long quiet", `${count(watch.silence_days, "day")} go by without a word from you.`],
    ["checkIns", "Three check-ins", "Hermes asks if you are well, three days apart."],
    ["lantern", "Your witness", "Someone you trust is asked. All waits for their code."],
    ["letter", "Your words go on", "The Book and letters reach the people you love."]
  ];
  return /* @__PURE__ */ createElement("section", { className: "pp-how", "aria-label": "How it works" }, /* @__PURE__ */ createElement("ol", null, stations.map(([drawing, title, text]) => /* @__PURE__ */ createElement("li", { key: drawing }, /* @__PURE__ */ createElement(Drawing, { name: drawing }), /* @__PURE__ */ createElement("div", null, /* @__PURE__ */ createElement("strong", null, title), /* @__PURE__ */ createElement("p", { className: "pp-soft" }, text))))), /* @__PURE__ */ createElement("p", { className: "pp-way-back" }, /* @__PURE__ */ createElement("span", null, "One word from you, and it all begins again")));
}

// src/watch/Watch.jsx
var MOMENT = { dateStyle: "medium", timeStyle: "short" };
function Watch() {
  const { watch, journal } = useContext13(PageContext).status;
  return /* @__PURE__ */ createElement(Fragment, null, /* @__PURE__ */ createElement(HowItWorks, { watch }), /* @__PURE__ */ createElement(Checklist, null), /* @__PURE__ */ createElement("footer", { className: "pp-colophon pp-narrow" }, watch.last_sign && /* @__PURE__ */ createElement("p", null, "Hermes last heard from you on ", spellMoment(watch.last_sign.at, MOMENT), " (", watch.last_sign.text, "). Looking at this page does not count; changing something does."), /* @__PURE__ */ createElement("p", null, "Change your name (", /* @__PURE__ */ createElement("code", null, "owner_name"), ") or the days of silence in Desktop\u2019s Settings \u203A Plugins, or with ", /* @__PURE__ */ createElement("code", null, "hermes config set plugins.entries.psychopomp.settings.silence_days 45")), journal.length > 0 && /* @__PURE__ */ createElement("details", null, /* @__PURE__ */ createElement("summary", null, "What has happened"), /* @__PURE__ */ createElement("ol", null, journal.toReversed().map(({ at, text }, index) => /* @__PURE__ */ createElement("li", { key: index }, /* @__PURE__ */ createElement("span", null, spellMoment(at, MOMENT)), " ", text))))));
}

// src/witnesses/Witnesses.jsx
import { useContext as useContext14 } from "react";
var STATES = {
  invited: () => "Invited. Their code has not arrived yet.",
  lapsed: () => "Their invitation has lapsed.",
  accepted: (address) => `Accepted, but no message has yet reached ${address}.`,
  ready: (address) => `Hermes can reach them at ${address}.`
};
function Witnesses() {
  const { status, changed } = useContext14(PageContext);
  const { invitation, invite } = useInvitation();
  const { witnesses } = status;
  async function test(call) {
    await call("POST", "/test", { witnesses: true });
    await changed("A test is waiting to go to each witness.");
  }
  return /* @__PURE__ */ createElement("div", { className: "pp-narrow pp-stack pp-roomy" }, /* @__PURE__ */ createElement(
    Empty,
    {
      drawing: "lantern",
      title: witnesses.length ? "The people you trust" : "Who would know how you are?"
    },
    /* @__PURE__ */ createElement("p", { className: "pp-soft" }, "If you fall silent and do not answer, Hermes asks your witnesses. Nothing is carried until one of them sends the code. Two are safer than one.")
  ), /* @__PURE__ */ createElement("div", { className: "pp-paper pp-stack" }, witnesses.length > 0 && /* @__PURE__ */ createElement("ul", { className: "pp-people", "aria-label": "Witnesses" }, witnesses.map((witness) => /* @__PURE__ */ createElement(Witness2, { key: witness.id, ...witness, invite }))), /* @__PURE__ */ createElement(InviteForm, { invitation, invite })), witnesses.some((witness) => witness.address) && /* @__PURE__ */ createElement("div", { className: "pp-row pp-centred" }, /* @__PURE__ */ createElement(
    AskFirst,
    {
      question: "Each witness will get a real message, which says that all is well.",
      yes: "Send it",
      no: "Not now",
      perform: test
    },
    "Send my witnesses a test"
  )));
}
function Witness2({ id, name, state, address, invite }) {
  const { changed } = useContext14(PageContext);
  return /* @__PURE__ */ createElement("li", { className: "pp-row" }, /* @__PURE__ */ createElement("span", { className: "pp-mark", "data-done": state === "ready", "aria-hidden": "true" }, [...name][0]), /* @__PURE__ */ createElement("div", { className: "pp-grows" }, /* @__PURE__ */ createElement("h3", null, /* @__PURE__ */ createElement("bdi", null, name)), /* @__PURE__ */ createElement("p", { className: "pp-soft" }, STATES[state](address))), !address && /* @__PURE__ */ createElement(Act, { look: "quiet", "aria-label": `Invite again: ${name}`, perform: (call) => invite(call, name) }, "Invite again"), /* @__PURE__ */ createElement(
    AskFirst,
    {
      "aria-label": `Remove ${name}`,
      question: `Hermes will no longer turn to ${name}. Without a witness, the watch rests.`,
      yes: "Remove them",
      no: "Keep them",
      perform: (call) => call("DELETE", `/witnesses/${id}`).then(() => changed(`You removed ${name}.`))
    },
    "Remove"
  ));
}

// src/Page.jsx
var API_VERSION = 1;
var NOTICE_MS = 6e3;
var CHAPTERS = { Watch, Book, Letters, Witnesses, Rehearsal };
var MISMATCH = "This page and the plugin in your Hermes are of different versions. Update them both.";
function Page() {
  const { data, error, reload } = useRemote("/status", { poll: true });
  if (data?.api_version === API_VERSION) return /* @__PURE__ */ createElement(OpenBook, { status: data, error, reload });
  return /* @__PURE__ */ createElement("div", { className: "pp-page" }, data || error ? /* @__PURE__ */ createElement(Empty, { drawing: "book", title: "Your Book cannot be opened just now" }, /* @__PURE__ */ createElement(Problem, { onRetry: reload }, error || MISMATCH)) : /* @__PURE__ */ createElement(Loading, null, "Opening your Book\u2026"));
}
function OpenBook({ status, error, reload }) {
  const id = useId5();
  const [{ chapter, intent }, setPlace] = useState9({
    chapter: status.watch.phase === "watching" ? "Book" : "Watch"
  });
  const [notice, setNotice] = useState9(null);
  useEffect6(() => {
    const timer = setTimeout(setNotice, NOTICE_MS, null);
    return () => clearTimeout(timer);
  }, [notice]);
  const open = (chapter2, intent2) => setPlace({ chapter: chapter2, intent: intent2 });
  async function changed(text) {
    await reload();
    if (text) setNotice({ text });
  }
  const Chapter = CHAPTERS[chapter];
  return /* @__PURE__ */ createElement(PageContext.Provider, { value: { status, changed, open } }, /* @__PURE__ */ createElement("div", { className: "pp-page" }, /* @__PURE__ */ createElement(Masthead, { error }), /* @__PURE__ */ createElement("div", { className: "pp-tabs", role: "tablist", "aria-label": "Psychopomp", onKeyDown: moveWithArrows }, Object.keys(CHAPTERS).map((name) => /* @__PURE__ */ createElement(
    "button",
    {
      key: name,
      id: id + name,
      type: "button",
      role: "tab",
      "aria-selected": name === chapter,
      "aria-controls": id,
      tabIndex: name === chapter ? 0 : -1,
      onClick: () => open(name)
    },
    name
  ))), /* @__PURE__ */ createElement("div", { className: "pp-chapter", id, role: "tabpanel", "aria-labelledby": id + chapter }, /* @__PURE__ */ createElement(Chapter, { intent })), /* @__PURE__ */ createElement("div", { className: "pp-notice", role: "status" }, notice && /* @__PURE__ */ createElement("p", null, notice.text))));
}

// src/styles/base.css
var base_default = String.raw`
/* Colours come from the host's theme. The paper takes the theme's lightness, and a warmth of its own. */
.pp-in-desktop {
  --pp-ground: var(--ui-bg-editor);
  --pp-ink: var(--ui-text-primary);
  --pp-soft: var(--ui-text-secondary);
  --pp-gold: var(--ui-yellow);
  --pp-alarm: var(--ui-red);
}
.pp-in-dashboard {
  --pp-ground: var(--background);
  /* A theme's one colour can be too vivid to read at length, so it tints a near black or a near white. */
  --pp-plain-ink: oklch(from var(--background) clamp(0.15, (0.6 - l) * 100, 0.94) 0.025 80);
  --pp-ink: color-mix(in oklab, var(--midground) 30%, var(--pp-plain-ink));
  --pp-soft: color-mix(in oklab, var(--pp-ink) 76%, var(--background));
  --pp-gold: #c8933f;
  --pp-alarm: var(--color-destructive);
}
.pp {
  --pp-paper: oklch(from var(--pp-ground) min(l + 0.035, 0.98) 0.013 82);
  --pp-line: color-mix(in srgb, var(--pp-gold) 30%, transparent);
  --pp-wash: color-mix(in srgb, var(--pp-gold) 12%, transparent);
  --pp-serif: "Iowan Old Style", "Palatino Linotype", Palatino, Charter, Georgia, "Noto Serif", serif;
  container-type: inline-size;
  width: 100%;
  color: var(--pp-ink);
  font-size: 15px;
  line-height: 1.55;
  overflow-wrap: anywhere;
  text-transform: none;
  user-select: text;
}
.pp-scrolls {
  height: 100%;
  overflow-y: auto;
  background: var(--pp-ground);
}
:where(.pp) :is(h1, h2, h3, p, ol, ul, blockquote) {
  margin: 0;
  padding: 0;
  list-style: none;
}
:where(.pp) :is(h1, h2, h3) {
  color: inherit;
  font-family: var(--pp-serif);
  font-weight: 400;
  line-height: 1.25;
}
:where(.pp) h2 {
  font-size: 24px;
}
:where(.pp) h3 {
  font-size: 18px;
}
.pp code {
  padding: 1px 5px;
  border-radius: 4px;
  background: var(--pp-wash);
  color: inherit;
  font-size: 0.9em;
}
.pp :is(button, summary):focus-visible {
  outline: 2px solid var(--pp-ink);
  outline-offset: 2px;
}
.pp-soft {
  color: var(--pp-soft);
  text-wrap: pretty;
  font-size: 14px;
}
.pp-label {
  color: var(--pp-soft);
  font-size: 11px;
  letter-spacing: 0.12em;
  text-transform: uppercase;
}
.pp-paper {
  padding: clamp(16px, 4cqi, 36px);
  border: 1px solid var(--pp-line);
  border-radius: 6px;
  background: var(--pp-paper);
  box-shadow: 0 10px 24px -18px rgb(60 35 0 / 45%);
}
.pp-narrow {
  box-sizing: border-box;
  width: 100%;
  max-width: 680px;
  margin-inline: auto;
}
.pp-stack {
  display: flex;
  flex-direction: column;
  gap: 10px;
  min-width: 0;
}
form.pp-stack,
.pp-roomy {
  gap: 20px;
}
.pp-row {
  display: flex;
  flex-wrap: wrap;
  align-items: center;
  gap: 8px 10px;
}
.pp-centred {
  justify-content: center;
}
.pp-grows {
  flex: 1 1 140px;
  min-width: 0;
}
.pp-drawing {
  width: 64px;
  height: 64px;
  flex: none;
  fill: none;
  stroke: var(--pp-ink);
  stroke-width: 1.3;
  stroke-linecap: round;
  stroke-linejoin: round;
}
.pp-wash {
  fill: var(--pp-gold);
  fill-opacity: 0.6;
  stroke: none;
}

/* Controls */
.pp .pp-button {
  min-height: 32px;
  white-space: nowrap;
}
.pp-in-dashboard .pp-button {
  font-family: inherit;
  font-size: 13px;
  font-weight: 500;
  letter-spacing: 0.02em;
}
.pp [aria-busy="true"] {
  cursor: progress;
}
.pp-field {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 5px;
}
.pp label {
  font-size: 13px;
}
.pp .pp-field input {
  height: 36px;
  font-family: inherit;
  font-size: 15px;
}
.pp .pp-field textarea {
  min-height: 260px;
  padding: 14px 16px;
  border: 1px solid var(--pp-line);
  border-radius: 4px;
  background: transparent;
  color: inherit;
  font: 17px/1.7 var(--pp-serif);
  resize: vertical;
}
.pp .pp-field textarea:focus-visible {
  outline: 2px solid var(--pp-gold);
}
.pp-inline-form {
  align-items: end;
}
.pp-inline-form .pp-field {
  flex: 1 1 130px;
}
.pp .pp-inline-form > .pp-button {
  min-height: 36px;
}

/* States */
.pp-problem,
.pp-question {
  box-sizing: border-box;
  display: grid;
  justify-items: start;
  gap: 10px;
  width: 100%;
  padding: 10px 14px;
  border-inline-start: 3px solid var(--pp-gold);
  border-radius: 4px;
  background: color-mix(in srgb, var(--pp-gold) 7%, var(--pp-paper));
  font-size: 14px;
  text-align: start;
  white-space: pre-line;
}
.pp-problem {
  border-color: var(--pp-alarm);
}
.pp-problem code {
  background: var(--pp-paper);
}
.pp-loading {
  padding: 56px 16px;
  color: var(--pp-soft);
  font: italic 17px var(--pp-serif);
  text-align: center;
}
.pp-empty {
  display: flex;
  flex-direction: column;
  align-items: center;
  gap: 14px;
  max-width: 500px;
  margin-inline: auto;
  padding-block: 8px;
  text-align: center;
}
.pp-empty .pp-row {
  justify-content: center;
}
`;

// src/styles/book.css
var book_default = String.raw`
.pp-spread {
  display: grid;
  grid-template-columns: 400px minmax(0, 1fr);
  align-items: start;
  gap: 28px 44px;
}
@container (max-width: 860px) {
  .pp-spread {
    grid-template-columns: minmax(0, 1fr);
  }
}
.pp-year header {
  align-items: baseline;
  margin-bottom: 14px;
}
.pp-year h2 {
  font-size: 30px;
}
.pp-year ol {
  display: grid;
  grid-template-columns: repeat(auto-fill, minmax(120px, 1fr));
  gap: 10px 20px;
}
.pp-year li {
  display: flex;
  flex-wrap: wrap;
}
.pp-year .pp-label {
  width: 100%;
  padding-inline-start: 4px;
  font-size: 10px;
}
.pp-week {
  display: grid;
  place-items: center;
  width: 24px;
  height: 24px;
  padding: 0;
  border: 0;
  background: none;
}
.pp-week::before {
  content: "";
  box-sizing: border-box;
  width: 14px;
  height: 14px;
  border: 1px solid color-mix(in srgb, var(--pp-gold) 65%, transparent);
  border-radius: 50%;
}
.pp-future::before {
  border: 0;
  background: var(--pp-line);
  scale: 0.45;
}
.pp-present::before {
  border: 2px solid var(--pp-gold);
  box-shadow: 0 0 0 4px var(--pp-line);
}
button.pp-week {
  cursor: pointer;
}
button.pp-week::before {
  background: var(--pp-gold);
}
button.pp-week:is(:hover, [aria-current="true"])::before {
  outline: 1px solid var(--pp-ink);
  outline-offset: 2px;
}
.pp-contents {
  max-height: 226px;
  margin-bottom: -8px;
  padding-bottom: 22px;
  overflow-y: auto;
  border-top: 1px solid var(--pp-line);
  mask: linear-gradient(to top, transparent, black 26px);
  scroll-padding-bottom: 26px;
  scrollbar-width: thin;
}
.pp-contents button {
  display: flex;
  align-items: baseline;
  justify-content: space-between;
  gap: 14px;
  width: 100%;
  padding: 8px 10px;
  border: 0;
  background: none;
  color: inherit;
  font: inherit;
  text-align: start;
  cursor: pointer;
}
.pp .pp-contents button:focus-visible {
  outline-offset: -2px;
}
.pp-contents button:is(:hover, [aria-current="true"]) {
  background: var(--pp-paper);
}
.pp-contents button[aria-current="true"] {
  box-shadow: inset 2px 0 var(--pp-gold);
}
.pp-contents bdi {
  font-family: var(--pp-serif);
}
.pp-contents span {
  flex: none;
  font-size: 12px;
}
.pp-leaf {
  padding: clamp(20px, 4.5cqi, 48px) clamp(18px, 4.5cqi, 48px) 18px;
}
.pp-leaf > header {
  display: grid;
  gap: 8px;
  margin-bottom: 22px;
  text-align: center;
}
.pp-leaf h2 {
  font-size: 27px;
  text-wrap: balance;
}
.pp-prose {
  font: 16.5px/1.7 var(--pp-serif);
}
.pp-prose p {
  text-wrap: pretty;
}
.pp-prose p + p {
  margin-top: 0.85em;
}
.pp-prose::after {
  content: "";
  display: block;
  width: 6px;
  height: 6px;
  margin: 26px auto 22px;
  background: var(--pp-gold);
  rotate: 45deg;
}
.pp-blank {
  padding-block: 56px;
}
.pp-card {
  max-width: 600px;
  margin-block: 12px;
}
.pp-card .pp-row {
  justify-content: center;
}
.pp-preview {
  box-sizing: border-box;
  width: 100%;
  height: 75vh;
  border: 1px solid var(--pp-line);
  border-radius: 6px;
}
`;

// src/styles/letters.css
var letters_default = String.raw`
.pp-envelopes {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(240px, 300px));
  justify-content: center;
  gap: 28px;
  text-align: center;
}
.pp-envelopes .pp-soft {
  padding-inline: 8px;
  font-size: 13px;
}
.pp-envelope {
  box-sizing: border-box;
  position: relative;
  display: flex;
  flex-direction: column;
  align-items: center;
  gap: 3px;
  min-height: 204px;
  padding: 50px 16px 14px;
}
.pp-flap {
  position: absolute;
  inset: 0;
  width: 100%;
  height: 74px;
  fill: var(--pp-wash);
  stroke: var(--pp-line);
}
.pp-flap path {
  vector-effect: non-scaling-stroke;
}
.pp-seal {
  position: relative;
  display: grid;
  place-items: center;
  width: 44px;
  height: 44px;
  margin-bottom: 10px;
  border-radius: 48% 52% 50% 47%;
  background: #9c3d2c;
  box-shadow:
    inset 0 0 0 4px #8a3324,
    0 1px 3px rgb(0 0 0 / 35%);
}
.pp-seal .pp-drawing {
  --pp-gold: #f3d3a1;
  width: 25px;
  height: 25px;
  stroke: var(--pp-gold);
  stroke-width: 2.5;
}
.pp-envelope h3 {
  font-size: 22px;
}
.pp-envelope p[dir] {
  font: italic 14px/1.5 var(--pp-serif);
}
.pp-envelope .pp-label {
  margin-top: auto;
  padding-top: 8px;
  font-size: 10px;
}
/* Screen recall skips the window only while this heading is on screen. */
.pp-letter h2 {
  position: sticky;
  top: 0;
  z-index: 1;
  padding-block: 6px;
  background: var(--pp-paper);
  font-size: clamp(16px, 4.5cqi, 24px);
}
.pp-pair {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(min(240px, 100%), 1fr));
  gap: 20px 14px;
}
.pp-choice {
  display: flex;
  align-items: center;
  gap: 10px;
}
`;

// src/styles/page.css
var page_default = String.raw`
.pp-page {
  box-sizing: border-box;
  max-width: 1060px;
  margin-inline: auto;
  padding: clamp(12px, 3cqi, 32px) clamp(0px, 6cqi - 20px, 36px) 24px;
}
.pp-in-desktop .pp-page {
  padding-inline: clamp(14px, 4cqi, 36px);
}
.pp-page > .pp-empty {
  margin-top: 12vh;
}
.pp-masthead {
  display: flex;
  flex-direction: column;
  align-items: center;
  gap: 10px;
  max-width: 680px;
  margin-inline: auto;
  text-align: center;
}
.pp-masthead > .pp-drawing {
  width: 38px;
  height: 38px;
  stroke: var(--pp-gold);
  stroke-width: 2;
}
.pp-masthead h1 {
  font-size: clamp(28px, 5cqi, 40px);
}
.pp-sentence {
  color: var(--pp-soft);
  text-wrap: balance;
}
.pp-sentence::before {
  content: "";
  display: inline-block;
  box-sizing: border-box;
  width: 9px;
  height: 9px;
  margin-inline-end: 10px;
  border: 1px solid;
  border-radius: 50%;
}
.pp-watching::before {
  border: 0;
  background: var(--pp-gold);
  box-shadow: 0 0 0 4px var(--pp-line);
}
.pp-worried {
  color: var(--pp-ink);
  font-weight: 600;
}
.pp-worried::before {
  border: 0;
  background: var(--pp-alarm);
}
.pp-tabs {
  display: flex;
  flex-wrap: wrap;
  justify-content: center;
  gap: 0 clamp(10px, 6cqi - 8px, 44px);
  margin-top: 20px;
  border-bottom: 1px solid var(--pp-line);
}
.pp-tabs button {
  margin-bottom: -1px;
  padding: 10px 0;
  border: 0;
  border-bottom: 2px solid transparent;
  background: none;
  color: var(--pp-soft);
  font: clamp(14px, 3cqi, 17px) var(--pp-serif);
  cursor: pointer;
}
.pp-tabs button:hover,
.pp-tabs [aria-selected="true"] {
  color: var(--pp-ink);
}
.pp-tabs button[aria-selected="true"] {
  border-color: var(--pp-gold);
}
.pp-chapter {
  display: flex;
  flex-direction: column;
  gap: 32px;
  padding-top: clamp(22px, 4cqi, 36px);
}
.pp-notice {
  position: sticky;
  bottom: 16px;
  display: flex;
  justify-content: center;
  align-items: end;
  height: 56px;
  pointer-events: none;
}
.pp-notice p {
  padding: 9px 18px;
  border: 1px solid var(--pp-gold);
  border-radius: 20px;
  background: var(--pp-paper);
  box-shadow: 0 6px 20px rgb(0 0 0 / 18%);
  font-size: 14px;
}
`;

// src/styles/rehearsal.css
var rehearsal_default = String.raw`
.pp-run,
.pp-run [role="log"],
.pp-passage {
  gap: 14px;
}
.pp-calendar {
  position: sticky;
  top: 0;
  z-index: 1;
  gap: 6px;
  padding-block: 8px 12px;
  background: var(--pp-ground);
}
.pp-calendar h2 {
  min-width: 3.6em;
  font-size: 30px;
  font-variant-numeric: tabular-nums;
}
.pp-days {
  display: flex;
  align-items: end;
  gap: clamp(2px, 0.5cqi, 5px);
  height: 20px;
}
.pp-days i {
  flex: 1;
  height: 7px;
  border-radius: 2px;
  background: var(--pp-line);
}
.pp-days [data-eventful="true"] {
  height: 20px;
}
.pp-days [data-past="true"] {
  background: var(--pp-gold);
}
.pp-note {
  display: flex;
  gap: 14px;
}
.pp-note > .pp-drawing {
  width: 40px;
  height: 40px;
  margin-top: 8px;
  stroke-width: 1.8;
}
@container (max-width: 480px) {
  .pp-note > .pp-drawing {
    display: none;
  }
}
.pp-note .pp-paper {
  flex: 1;
  min-width: 0;
  padding: 12px 18px 14px;
  border-radius: 4px 14px 14px;
}
.pp-note:not([data-role="owner"]) .pp-paper {
  border-color: var(--pp-gold);
}
.pp-note header {
  display: flex;
  flex-wrap: wrap;
  align-items: baseline;
  justify-content: space-between;
  gap: 0 12px;
  margin-bottom: 5px;
}
.pp-note header .pp-soft {
  font-size: 12px;
}
.pp-said {
  font-size: 14px;
  white-space: pre-wrap;
}
.pp-cargo {
  margin-top: 10px;
  padding-top: 9px;
  border-top: 1px dashed var(--pp-line);
  font: italic 16px var(--pp-serif);
}
form.pp-turn {
  gap: 10px;
}
.pp-passage {
  outline: none;
  scroll-margin-top: 140px;
}
.pp-answer {
  align-self: end;
  padding: 9px 16px;
  border: 1px solid var(--pp-gold);
  border-radius: 14px 4px 14px 14px;
  background: var(--pp-paper);
}
.pp-run > .pp-empty {
  margin-top: 20px;
}
@media (prefers-reduced-motion: no-preference) {
  .pp-note {
    animation: pp-arrive 0.6s calc(var(--pp-order) * 0.7s) ease-out backwards;
  }
}
@keyframes pp-arrive {
  from {
    opacity: 0;
    translate: 0 10px;
  }
}
`;

// src/styles/watch.css
var watch_default = String.raw`
/* How it works: five stations on a road, and the way back. */
.pp-how ol {
  display: grid;
  grid-template-columns: repeat(5, 1fr);
}
.pp-how li {
  position: relative;
  display: flex;
  flex-direction: column;
  align-items: center;
  gap: 8px;
  padding-inline: 10px;
  text-align: center;
}
.pp-how li + li::before {
  content: "";
  position: absolute;
  top: 33px;
  right: calc(50% + 44px);
  width: calc(100% - 88px);
  border-top: 2px dotted var(--pp-gold);
}
.pp-how strong {
  display: block;
  margin-bottom: 3px;
  font: 17px/1.3 var(--pp-serif);
}
.pp-how .pp-soft {
  font-size: 13px;
}
.pp-way-back {
  position: relative;
  width: 60%;
  height: 24px;
  margin: 14px 0 14px 10%;
  border: 1px solid var(--pp-gold);
  border-top: 0;
  border-radius: 0 0 22px 22px;
  font: italic 15px/22px var(--pp-serif);
  text-align: center;
}
.pp-way-back::before {
  content: "";
  position: absolute;
  top: 0;
  left: -4.5px;
  width: 7px;
  height: 7px;
  border: solid var(--pp-gold);
  border-width: 1px 0 0 1px;
  box-sizing: content-box;
  rotate: 45deg;
}
.pp-way-back span {
  position: relative;
  top: 12px;
  padding-inline: 14px;
  background: var(--pp-ground);
}
@container (max-width: 720px) {
  .pp-how {
    align-self: center;
  }
  .pp-how ol {
    grid-template-columns: 1fr;
    gap: 20px;
  }
  .pp-how li {
    flex-direction: row;
    gap: 16px;
    padding: 0;
    text-align: start;
  }
  .pp-how .pp-drawing {
    width: 48px;
    height: 48px;
  }
  .pp-how li + li::before {
    inset: -19px auto auto 23px;
    width: 0;
    height: 18px;
    border: 0;
    border-left: 2px dotted var(--pp-gold);
  }
  .pp-way-back {
    width: auto;
    height: auto;
    margin: 22px 0 0;
    border: 0;
  }
  .pp-way-back::before {
    content: none;
  }
  .pp-way-back span {
    position: static;
    padding: 0;
  }
}

/* The checklist, and the people in it. */
.pp-checklist > header {
  display: flex;
  flex-wrap: wrap;
  align-items: baseline;
  justify-content: space-between;
  gap: 4px 16px;
  margin-bottom: 16px;
}
.pp-checklist > ol > li {
  display: grid;
  grid-template-columns: auto minmax(0, 1fr);
  align-items: center;
  gap: 3px clamp(10px, 2cqi, 16px);
  padding-block: 16px;
  border-top: 1px solid var(--pp-line);
}
.pp-checklist > ol > li:last-child {
  padding-bottom: 0;
}
.pp-checklist li > .pp-stack {
  grid-column: 2;
}
.pp-mark {
  display: grid;
  place-items: center;
  flex: none;
  width: 28px;
  height: 28px;
  border: 1px solid var(--pp-gold);
  border-radius: 50%;
  font: 14px/1 var(--pp-serif);
}
.pp-mark[data-done="true"] {
  background: var(--pp-gold);
  color: #1d1407;
}
.pp code.pp-command {
  padding: 6px 12px;
  font-size: 14px;
  user-select: all;
}
.pp-people li {
  margin-bottom: 14px;
  padding-bottom: 14px;
  border-bottom: 1px solid var(--pp-line);
}
.pp-people .pp-mark {
  width: 38px;
  height: 38px;
  margin-inline-end: 4px;
  font-size: 18px;
}
.pp-invitation {
  margin-top: 8px;
  padding: clamp(12px, 2cqi, 20px);
  border: 1px dashed var(--pp-gold);
  border-radius: 6px;
}
.pp-invitation blockquote {
  font-family: var(--pp-serif);
  white-space: pre-wrap;
}
.pp-colophon {
  display: grid;
  gap: 8px;
  color: var(--pp-soft);
  font-size: 13px;
}
.pp-colophon code {
  padding: 0;
  background: none;
}
.pp-colophon summary {
  cursor: pointer;
}
.pp-colophon li {
  padding-top: 6px;
}
.pp-colophon li span {
  margin-inline-end: 8px;
  font-style: italic;
}
`;

// src/Surface.jsx
var STYLES = [base_default, page_default, watch_default, book_default, letters_default, rehearsal_default].join("");
function Surface({ host: host2, className = "", children }) {
  return /* @__PURE__ */ createElement(HostContext.Provider, { value: host2 }, /* @__PURE__ */ createElement("div", { className: `pp pp-in-${host2.name} ${className}`, lang: "en" }, /* @__PURE__ */ createElement("style", null, STYLES), children));
}

// src/desktop/Card.jsx
var ID = /^[\w-]{1,64}$/;
function Card({ id = "", streaming, onOpenBook }) {
  return /* @__PURE__ */ createElement("div", { className: "pp-card" }, ID.test(id.trim()) ? /* @__PURE__ */ createElement(Proposal, { key: id, path: `/pages/${id.trim()}`, onOpenBook }) : streaming ? /* @__PURE__ */ createElement(Loading, null, "Hermes is writing your page\u2026") : /* @__PURE__ */ createElement(Problem, null, "This card names no page. Ask Hermes to draft it again."));
}
function Proposal({ path, onOpenBook }) {
  const { data, error, reload } = useRemote(path);
  const add = useAction(async (call) => {
    await call("POST", `${path}/add`);
    await reload();
  });
  if (!data) {
    return error ? /* @__PURE__ */ createElement(Problem, { onRetry: reload }, error) : /* @__PURE__ */ createElement(Loading, null, "Fetching your page\u2026");
  }
  const isDraft = data.page.is_draft;
  return /* @__PURE__ */ createElement(Leaf, { page: data.page }, /* @__PURE__ */ createElement("div", { className: "pp-row" }, isDraft && /* @__PURE__ */ createElement(Button2, { look: "main", ...add.button }, "Add to my Book"), /* @__PURE__ */ createElement("p", { className: "pp-soft", role: "status" }, isDraft ? "It is only a draft until you add it." : "This page is in your Book."), !isDraft && /* @__PURE__ */ createElement(Button2, { onClick: onOpenBook }, "Open Psychopomp")), /* @__PURE__ */ createElement(Problem, null, add.error || error));
}

// src/desktop/chat.js
import * as sdk2 from "@hermes/plugin-sdk";
var TRIES = 12;
var PAUSE_MS = 150;
async function openChat(text, copy) {
  const { host: host2 } = sdk2;
  host2.newChat();
  for (let tries = 0; host2.composer && tries < TRIES; tries++) {
    if (await host2.composer.setDraft("new", text)) return host2.composer.focus("new");
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  }
  const message = await copy(text).then(
    () => `\u201C${text}\u201D is on your clipboard. Paste it to begin.`,
    () => `Say \u201C${text}\u201D to begin.`
  );
  host2.notify({ kind: "info", message });
}

// src/desktop/index.jsx
var PATH = "/psychopomp";
var BACKEND = [sdk3.host.state?.connectionId, sdk3.host.state?.profile].filter(Boolean);
function register(ctx) {
  const unsaved = new Unsaved();
  async function copy(text) {
    if (await ctx.os.writeClipboard(text) === false) throw new Error("No clipboard");
  }
  function InDesktop({ className, children }) {
    const backend = BACKEND.map((atom) => sdk3.useValue(atom)).join("/");
    const host2 = {
      name: "desktop",
      unsaved: unsaved.of(backend),
      copy,
      send: (path, options) => ctx.rest(path, options),
      openChat: (text) => openChat(text, copy)
    };
    return /* @__PURE__ */ createElement(Surface, { key: backend, host: host2, className }, children);
  }
  ctx.registerMany([
    {
      id: "page",
      area: sdk3.ROUTES_AREA,
      title: "Psychopomp",
      data: { path: PATH },
      render: () => /* @__PURE__ */ createElement(InDesktop, { className: "pp-scrolls" }, /* @__PURE__ */ createElement(Page, null))
    },
    { id: "sidebar", area: sdk3.SIDEBAR_NAV_AREA, data: { path: PATH, label: "Psychopomp", codicon: "book" } },
    {
      id: "card",
      area: sdk3.TRANSCRIPT_DIRECTIVE_AREA,
      data: {
        name: "psychopomp-page",
        render: ({ attrs, streaming }) => /* @__PURE__ */ createElement(InDesktop, null, /* @__PURE__ */ createElement(Card, { id: attrs.id, streaming, onOpenBook: () => sdk3.host.navigate(PATH) }))
      }
    }
  ]);
}
var index_default = {
  id: "psychopomp",
  name: "Psychopomp",
  description: "Your Book, your sealed letters, and the watch that carries them.",
  register
};
export {
  index_default as default
};
