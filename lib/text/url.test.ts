import { expect, test } from "vitest";
import { loginAsHeader, withoutLogin } from "./url";

test.each([
  ["https://me:p@ss@example.com/a@b", "https://example.com/a@b"],
  ["https://a.example,https://me:pw@b.example|direct", "https://a.example,https://b.example|direct"],
  ["https://registry.example/@scope/name", "https://registry.example/@scope/name"],
  ["./notes/me@home.txt", "./notes/me@home.txt"],
])("%s is shown as %s", (given, shown) => {
  expect(withoutLogin(given)).toBe(shown);
});

test("a login travels as UTF-8 in a header", () => {
  expect(loginAsHeader(new URL("https://me:pä€@example.com/a"))).toEqual({
    url: "https://example.com/a",
    headers: { authorization: `Basic ${Buffer.from("me:pä€").toString("base64")}` },
  });
});
