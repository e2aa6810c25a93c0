// The SDK's fetchJSON answers a 401 by reloading the window, which would wipe a half-written letter.
const { authedFetch } = window.__HERMES_PLUGIN_SDK__;

export async function send(url, { method, body, timeoutMs }) {
  const signal = AbortSignal.timeout(timeoutMs);
  const request = {
    method,
    signal,
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  let response = await authedFetch(url, request);
  if (response.status === 401 && !window.__HERMES_AUTH_REQUIRED__) {
    await renewToken(signal);
    response = await authedFetch(url, request);
  }
  if (!response.ok) throw new Error(`${response.status}: ${response.statusText}`);
  return response.json();
}

/** A dashboard that restarts makes a new token, and writes it into its front page for a reload to find. */
async function renewToken(signal) {
  const front = await authedFetch("/", { cache: "no-store", signal });
  const token = /__HERMES_SESSION_TOKEN__="([^"]+)"/.exec(await front.text())?.[1];
  if (token) window.__HERMES_SESSION_TOKEN__ = token;
}
