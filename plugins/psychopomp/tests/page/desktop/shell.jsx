// Just enough of Desktop to hold a plugin: its loader, a sidebar, a route and a transcript.
import * as React from "react";
import { createRoot } from "react-dom/client";
import { atom, makeSdk, useValue } from "./sdk.jsx";

const app = { profile: atom(""), path: atom("/"), draft: atom(""), toast: atom(""), directives: atom([]) };
const contributions = [];
const inArea = (area) => contributions.filter((contribution) => contribution.area === area);

function blobUrl(source) {
  return URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
}

/** As in Desktop, the module is imported from a blob, and can import nothing but these. */
function importPlugin(source, modules) {
  window.modules = modules;
  const imports = {};
  for (const [name, module] of Object.entries(modules)) {
    const names = Object.keys(module).filter((key) => key !== "default");
    imports[name] = blobUrl(`export const { ${names} } = window.modules["${name}"];`);
  }
  const map = { type: "importmap", textContent: JSON.stringify({ imports }) };
  document.head.append(Object.assign(document.createElement("script"), map));
  return import(blobUrl(source));
}

function makeContext(id, token) {
  return {
    registerMany: (more) => contributions.push(...more),
    os: { writeClipboard: (text) => navigator.clipboard.writeText(text).then(() => true) },
    async rest(path, { method = "GET", body } = {}) {
      if (path.includes("..") || typeof body === "string") throw new Error(`ctx.rest refuses ${path}`);
      const response = await fetch(`/api/plugins/${id}${path}?profile=${app.profile.get()}`, {
        method,
        headers: { "Content-Type": "application/json", "X-Hermes-Session-Token": token },
        body: JSON.stringify(body),
      });
      if (!response.ok) throw new Error(`${response.status}: ${await response.text()}`);
      return response.json();
    },
  };
}

function Shell() {
  const [path, draft, toast, directives] = [app.path, app.draft, app.toast, app.directives].map(useValue);
  const route = inArea("routes").find(({ data }) => data.path === path);
  return (
    <>
      <nav>
        <button onClick={() => app.path.set("/")}>Chat</button>
        {inArea("sidebar.nav").map(({ data }) => (
          <button key={data.path} onClick={() => app.path.set(data.path)}>
            {data.label}
          </button>
        ))}
        <output>{toast}</output>
      </nav>
      <main>
        {route?.render() ?? (
          <section>
            {directives.map(({ name, ...props }, index) => (
              <div key={index}>
                {inArea("transcript.directives")
                  .find(({ data }) => data.name === name)
                  .data.render(props)}
              </div>
            ))}
            <input id="composer" aria-label="Message" value={draft} readOnly />
          </section>
        )}
      </main>
    </>
  );
}

window.app = app;
window.start = async ({ source, token, profile, isNewer }) => {
  app.profile.set(profile);
  const modules = { react: React, "@hermes/plugin-sdk": makeSdk(app, isNewer) };
  const { default: plugin } = await importPlugin(source, modules);
  plugin.register(makeContext(plugin.id, token));
  createRoot(document.getElementById("root")).render(<Shell />);
};
