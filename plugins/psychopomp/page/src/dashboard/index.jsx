import { useEffect, useState } from "react";
import { Page } from "../Page.jsx";
import { Surface } from "../Surface.jsx";
import { Unsaved } from "../unsaved.js";

const { fetchJSON } = window.__HERMES_PLUGIN_SDK__;
const unsaved = new Unsaved();

function hostFor(profile) {
  const query = profile ? `?${new URLSearchParams({ profile })}` : "";
  return {
    name: "dashboard",
    unsaved: unsaved.of(profile),
    copy: (text) => navigator.clipboard.writeText(text),
    send: (path, { method, body }) =>
      fetchJSON(`/api/plugins/psychopomp${path}${query}`, {
        method,
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify(body),
      }),
  };
}

function Tab() {
  const [host, setHost] = useState(null);
  // The dashboard mounts a tab afresh for each profile, and only then writes that profile into the address.
  useEffect(() => {
    const timer = setTimeout(() => setHost(hostFor(new URLSearchParams(location.search).get("profile"))));
    return () => clearTimeout(timer);
  }, []);
  return (
    host && (
      <Surface host={host}>
        <Page />
      </Surface>
    )
  );
}

window.addEventListener("beforeunload", (event) => unsaved.hasWords && event.preventDefault());
window.__HERMES_PLUGINS__.register("psychopomp", Tab);
