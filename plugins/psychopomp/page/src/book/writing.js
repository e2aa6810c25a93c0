import { useContext } from "react";
import { LONG_PATIENCE_MS, newRequestKey } from "../backend.js";
import { HostContext } from "../contexts.js";
import { useMemory, usePlace } from "../memory.js";
import { asSent } from "../parts/Files.jsx";

const FIELDS = ["title", "date", "text"];

/**
 * The page that is being written: its fields, its `uploads`, the ids of stored files that are `dropped`,
 * and the `base` that it began from. A new page's base has no id.
 */
export function useWriting() {
  const [form, setForm] = useMemory("page");
  const { memory } = useContext(HostContext);
  const [, go] = usePlace();

  /** Something half written is never replaced. */
  function open(base) {
    const { title, date, text } = base;
    setForm(
      (before) => before ?? { title, date, text, base, uploads: [], dropped: [], request: newRequestKey() },
    );
    go({ chapter: "Book" });
  }

  return {
    form,
    setForm,
    current: () => memory.get("page"),
    begin: ({ date }) => open({ title: "", text: "", date, files: [] }),
    edit: (page) => open(baseOf(page)),
  };
}

function baseOf({ id, version, title, text, day, files, kind, kept_back }) {
  return { id, version, title, text, date: day, files, kind, kept_back };
}

export function keptFiles({ base, dropped }) {
  return base.files.filter(({ id }) => !dropped.includes(id));
}

export function isChanged(form) {
  return (
    FIELDS.some((name) => form[name] !== form.base[name]) || form.uploads.length + form.dropped.length > 0
  );
}

/** The form on top of a newer page, with that page's changes, and the fields that both have changed. */
export function rebased(form, page) {
  const base = baseOf(page);
  const isMine = (name) => form[name] !== form.base[name];
  const theirs = FIELDS.filter((name) => !isMine(name)).map((name) => [name, base[name]]);
  return {
    form: { ...form, ...Object.fromEntries(theirs), base },
    clashes: FIELDS.filter(
      (name) => isMine(name) && base[name] !== form.base[name] && base[name] !== form[name],
    ),
  };
}

/** The same words as a page of their own. One that was kept back stays so. */
export function asNew(form) {
  const { kind, kept_back } = form.base;
  const base = { title: "", text: "", date: form.date, files: [], kind, kept_back };
  return { ...form, base, dropped: [], request: newRequestKey() };
}

export function send(call, form) {
  const { title, text, date, request, base, uploads } = form;
  const body = { title, text, date, request, files: asSent(uploads) };
  const patience = uploads.length ? LONG_PATIENCE_MS : undefined;
  if (!base.id)
    return call("POST", "/pages", { ...body, kind: base.kind, kept_back: base.kept_back }, patience);
  const keep_files = keptFiles(form).map(({ id }) => id);
  return call("PATCH", `/pages/${base.id}`, { ...body, version: base.version, keep_files }, patience);
}
