import { contentSecurityPolicy, makeNonce, NO_STORE, SECURITY_HEADERS } from "./headers";
import { loadPage } from "./loader-script";

const SIGN_IN_HTML = `
<title>Sign in · Chief</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="manifest" href="/manifest.webmanifest">
<link rel="icon" href="/icon.svg">
<link rel="apple-touch-icon" href="/icon-180.png">
<style>
  :root { color-scheme: light dark; --paper: #faf8f2; --ink: #1c1b16; --soft: #646155; --pink: #b81f58 }
  @media (prefers-color-scheme: dark) { :root { --paper: #161511; --ink: #f1eee4; --soft: #aaa697; --pink: #ff92b6 } }
  body { margin: 0; background: var(--paper); color: var(--ink); font: 16px/1.5 system-ui, sans-serif }
  main { max-width: 22rem; margin: 26vh auto 0; padding: 0 1.25rem }
  h1 { margin: 0; font: 2.25rem Georgia, serif }
  p, label { color: var(--soft) }
  code { white-space: nowrap }
  input, button { box-sizing: border-box; width: 100%; height: 3rem; border: 1px solid var(--soft); border-radius: .5rem }
  input { margin: .25rem 0 .75rem; padding: 0 .75rem; background: none; font: 1.125rem ui-monospace, monospace }
  button { border: 0; background: var(--ink); color: var(--paper); font: inherit; font-weight: 600 }
  output { display: block; margin-top: .75rem; color: var(--pink) }
</style>
<main>
  <h1>Chief</h1>
  <p id="local">You are not signed in. Run <code>chief open</code> in a terminal to sign this browser in.</p>
  <form id="pairing">
    <p>This device is not signed in.
      <span id="no-code">Get a code with <code>chief pair</code>, or under Settings, Devices, wherever you are signed in.</span>
    </p>
    <label>Code <input required autocomplete="off" autocapitalize="characters" autocorrect="off" spellcheck="false"></label>
    <button>Pair this device</button>
    <output role="alert"></output>
  </form>
</main>`;

/**
 * What a browser gets for any page that it navigates to. It holds no data. Browsers send a cookie to every port of a
 * host, so the key is kept in local storage, which belongs to one port, and only a script can send it from there.
 */
export function loaderResponse(storageName: string): Response {
  const nonce = makeNonce();
  const given = JSON.stringify([storageName, nonce, SIGN_IN_HTML]).replaceAll("<", "\\u003c");
  const script = `<script nonce="${nonce}">(${loadPage})(...${given})</script>`;
  return new Response(`<!doctype html><html lang="en"><head>${script}`, {
    headers: {
      ...SECURITY_HEADERS,
      ...NO_STORE,
      "content-security-policy": contentSecurityPolicy(nonce),
      "content-type": "text/html; charset=utf-8",
    },
  });
}
