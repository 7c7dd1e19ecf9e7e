import { describe, expect, test } from "vitest";
import { MAX_BODY_BYTES } from "@/lib/display/upload-limit";
import { guard } from "./guard";

const token = "a1".repeat(32);
const OWN = "http://127.0.0.1:4747";
const bearer = { authorization: `Bearer ${token}` };

const PUBLIC = "https://mac.example.ts.net";
const access = {
  token,
  port: 4747,
  publicUrl: PUBLIC,
  storageName: "key",
  isDeviceKey: (key) => key === "paired",
  isPairingCode: (code) => code === "CODE",
};

function ask(path, headers = {}, method = "GET") {
  return guard({ method, url: OWN + path, headers: new Headers({ host: "127.0.0.1:4747", ...headers }) }, access);
}

describe("signing in", () => {
  test("the token, its link and a device's key each let a request through", () => {
    expect(ask("/", bearer)).toBeNull();
    expect(ask("/", { authorization: `bearer ${token}` })).toBeNull();
    expect(ask(`/?token=${token}`)).toBeNull();
    expect(ask("/", { authorization: "Bearer paired" })).toBeNull();
  });

  test("a browser that navigates gets the loader, which sets no cookie and holds no token", async () => {
    const answer = ask(`/inbox?token=${token}`, { "sec-fetch-mode": "navigate" });
    expect(answer.headers.has("set-cookie")).toBe(false);
    expect(await answer.text()).toMatch(new RegExp(`^<!doctype html>(?!.*${token})`, "s"));
  });

  test.each([
    ["nothing", "/", {}, "GET"],
    ["an empty token", "/?token=", { authorization: "Bearer " }, "GET"],
    ["a wrong link", "/?token=nope", {}, "GET"],
    ["the start of the token", "/", { authorization: `Bearer ${token.slice(0, -1)}` }, "GET"],
    ["a write with the token in its address", `/api/x?token=${token}`, {}, "POST"],
    ["a navigation to a route", "/api/today", { "sec-fetch-mode": "navigate" }, "GET"],
    ["a pairing code in place of a key", "/api/today", { authorization: "Bearer CODE" }, "GET"],
    ["a path that only begins like an asset's", "/_next/static/..%2f..%2fqueue", {}, "GET"],
    ["a write to an asset", "/icon.svg", {}, "POST"],
  ])("%s gets 401 with a hint", async (_, path, headers, method) => {
    const answer = ask(path, headers, method);
    expect(answer.status).toBe(401);
    expect(await answer.text()).toContain("chief open");
  });
});

describe("foreign requests", () => {
  test.each([
    "other.example:4747",
    "127.0.0.1:3000",
    "127.0.0.1",
    "localhost.other.example:4747",
    "mac.example.ts.net:8443",
    "",
  ])("Host %j gets 403 even with the token", (host) => {
    expect(ask(`/?token=${token}`, { ...bearer, host }).status).toBe(403);
  });

  test.each([
    { origin: "https://other.example" },
    { origin: "http://127.0.0.1:3000" },
    { origin: "http://localhost:4747" },
    { origin: "null" },
    { host: "mac.example.ts.net", origin: `${PUBLIC}:8443` },
    { host: "mac.example.ts.net", origin: "http://mac.example.ts.net" },
    { "sec-fetch-site": "cross-site" },
    { "sec-fetch-site": "same-site" },
  ])("a write with %j gets 403, and a link from there opens", (headers) => {
    for (const method of ["POST", "PUT", "PATCH", "DELETE"]) {
      expect(ask("/api/x", { ...bearer, ...headers }, method).status).toBe(403);
    }
    expect(ask("/", { ...bearer, ...headers })).toBeNull();
  });

  test.each([
    {},
    { origin: OWN, "sec-fetch-site": "same-origin" },
    { host: "LocalHost:4747", origin: "http://localhost:4747" },
    { host: "mac.example.ts.net", origin: PUBLIC },
    { host: "mac.example.ts.net:443", origin: PUBLIC },
  ])("the owner's write with %j passes", (headers) => {
    expect(ask("/api/x", { ...bearer, ...headers }, "POST")).toBeNull();
  });
});

test("a body over the limit gets 413, which states the limit", async () => {
  const post = (bytes) => ask("/api/x", { ...bearer, "content-length": String(bytes) }, "POST");
  expect(post(MAX_BODY_BYTES)).toBeNull();
  expect(post(MAX_BODY_BYTES + 1).status).toBe(413);
  expect(await post(MAX_BODY_BYTES + 1).text()).toContain("8 MB");
});
