/**
 * Runs in the browser, as the only script of the loader. It is sent as its own source text, so it may use nothing from
 * outside its body.
 */
export function loadPage(storageName: string, nonce: string, signInHtml: string): void {
  const address = new URL(location.href);
  const isLocal = address.protocol === "http:";
  // Elsewhere the token would be a sign-in that is neither listed nor revocable.
  const linkToken = isLocal ? address.searchParams.get("token") : null;
  if (address.searchParams.has("token")) {
    address.searchParams.delete("token");
    history.replaceState(null, "", address);
  }

  // A browser that blocks storage stays signed in until it leaves the page.
  let key: string | null = null;
  const currentKey = () => {
    try {
      return localStorage.getItem(storageName) ?? key;
    } catch {
      return key;
    }
  };
  const keep = (accepted: string) => {
    key = accepted;
    try {
      localStorage.setItem(storageName, accepted);
    } catch {}
  };

  // Synchronous, so that the page is parsed as the rest of this document: nothing blank is painted in between, and
  // the load event and the scroll position are the page's own.
  const fetchPage = (offered: string) => {
    const request = new XMLHttpRequest();
    request.open("GET", address, false);
    request.setRequestHeader("authorization", `Bearer ${offered}`);
    request.setRequestHeader("x-nonce", nonce);
    request.send();
    return request;
  };

  const signRequests = () => {
    const plainFetch = fetch.bind(globalThis);
    let signedOut = false;
    globalThis.fetch = async (input, init) => {
      const given = input instanceof Request ? input : null;
      if (new URL(given?.url ?? String(input), location.href).origin !== location.origin)
        return plainFetch(input, init);
      const headers = new Headers(init?.headers ?? given?.headers);
      headers.set("authorization", `Bearer ${currentKey()}`);
      const response = await plainFetch(input, { ...init, headers });
      // The sign-in has ended, and what is on screen goes with it. Only once, as unsaved text makes the browser ask.
      if (response.status === 401 && !signedOut) location.reload();
      signedOut ||= response.status === 401;
      return response;
    };
  };

  const showSignIn = () => {
    document.write(signInHtml);
    const part = <Found extends HTMLElement>(selector: string) => document.querySelector(selector) as Found;
    part(isLocal ? "#pairing" : "#local").remove();
    if (isLocal) return;
    const [input, button, problem] = [
      part<HTMLInputElement>("input"),
      part<HTMLButtonElement>("button"),
      part("output"),
    ];
    const takeCode = () => {
      if (address.pathname !== "/pair" || !location.hash) return;
      input.value = location.hash.slice(1);
      part("#no-code").hidden = true;
    };
    takeCode();
    addEventListener("hashchange", takeCode);
    // Only a tap uses the code up, as a link preview may run scripts.
    part("form").addEventListener("submit", async (event) => {
      event.preventDefault();
      button.disabled = true;
      const code = input.value.replace(/.*#/, "").replace(/[^0-9a-z]/gi, "");
      const response = await fetch("/api/pair", {
        method: "POST",
        headers: { authorization: `Bearer ${code}` },
        body: JSON.stringify({ installed: matchMedia("(display-mode: standalone)").matches }),
      }).catch(() => null);
      if (response?.ok) {
        keep((await response.json()).key);
        return location.reload();
      }
      button.disabled = false;
      part("#no-code").hidden = false;
      problem.textContent =
        response?.status === 401
          ? "This code is wrong, used or expired. Get a new one."
          : "Chief did not answer. Check that it is running, then try again.";
    });
  };

  document.currentScript?.remove();
  // A stale link still opens in a browser that is signed in.
  for (const offered of [linkToken, currentKey()]) {
    if (!offered || !/^[\w-]+$/.test(offered)) continue;
    const page = fetchPage(offered);
    if (page.status === 401) continue;
    if (address.pathname === "/pair") {
      location.replace("/");
    } else if (!page.getResponseHeader("content-type")?.startsWith("text/html")) {
      document.write("<pre></pre>");
      document.querySelector("pre")?.append(page.responseText);
    } else {
      keep(offered);
      signRequests();
      history.replaceState(history.state, "", page.responseURL + location.hash);
      document.write(page.responseText);
    }
    return;
  }
  showSignIn();
}
