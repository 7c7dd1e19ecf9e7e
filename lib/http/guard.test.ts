import { describe, expect, test } from "vitest";
import { MAX_BODY_BYTES } from "@/lib/display/upload-limit";
import { guard } from "./guard";

const token = "a1".repeat(32);
const OWN = "http://127.0.0.1:4747";
const bearer = { authorization: `Bearer ${token}` };

function ask(path, headers = {}, method = "GET", access = { token, port: 4747 }) {
  return guard({ method, url: OWN + path, headers: new Headers({ host: "127.0.0.1:4747", ...headers }) }, access);
}

const cookieFor = (own) =>
  ask(`/?token=${own}`, {}, "GET", { token: own, port: 4747 }).headers.get("set-cookie").split(";")[0];

describe("signing in", () => {
  test("the link sets a lasting cookie that scripts cannot read, and takes the token out of the address", () => {
    const answer = ask(`/inbox?q=7&token=${token}`);
    expect(answer.status).toBe(303);
    expect(answer.headers.get("location")).toBe(`${OWN}/inbox?q=7`);
    expect(answer.headers.get("set-cookie")).toMatch(/; Path=\/; Max-Age=34560000; HttpOnly; SameSite=Lax$/);
  });

  test("the cookie and the bearer token each let a request through", () => {
    expect(ask("/", { cookie: `theme=dark; ${cookieFor(token)}` })).toBeNull();
    expect(ask("/", bearer)).toBeNull();
    expect(ask("/", { authorization: `bearer ${token}` })).toBeNull();
  });

  test("a demo's cookie neither replaces the owner's nor stands in for it", () => {
    const demo = cookieFor("b2".repeat(32));
    expect(demo.split("=")[0]).not.toBe(cookieFor(token).split("=")[0]);
    expect(ask("/", { cookie: demo }).status).toBe(401);
    expect(ask("/", { cookie: `${demo}; ${cookieFor(token)}` })).toBeNull();
  });

  test("a stale link still opens in a browser that is signed in", () => {
    expect(ask("/log?token=old", { cookie: cookieFor(token) }).headers.get("location")).toBe(`${OWN}/log`);
  });

  test("the redirect stays on this server", () => {
    expect(ask(`//other.example/?token=${token}`).headers.get("location")).toBe(`${OWN}/other.example/`);
  });

  test.each([
    ["nothing", "/", {}, "GET"],
    ["an empty token", "/?token=", { authorization: "Bearer " }, "GET"],
    ["a wrong link", "/?token=nope", {}, "GET"],
    ["the start of the token", "/", { authorization: `Bearer ${token.slice(0, -1)}` }, "GET"],
    ["a wrong cookie", "/", { cookie: `${cookieFor(token)}x` }, "GET"],
    ["a write with the token in its address", `/api/x?token=${token}`, {}, "POST"],
  ])("%s gets 401 with a hint and no cookie", async (_, path, headers, method) => {
    const answer = ask(path, headers, method);
    expect(answer.status).toBe(401);
    expect(answer.headers.has("set-cookie")).toBe(false);
    expect(await answer.text()).toContain("chief open");
  });
});

describe("foreign requests", () => {
  test.each(["other.example:4747", "127.0.0.1:3000", "127.0.0.1", "localhost.other.example:4747", ""])(
    "Host %j gets 403 even with the token",
    (host) => {
      expect(ask(`/?token=${token}`, { ...bearer, host }).status).toBe(403);
    },
  );

  test.each([
    { origin: "https://other.example" },
    { origin: "http://127.0.0.1:3000" },
    { origin: "http://localhost:4747" },
    { origin: "null" },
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
