import { execFileSync } from "node:child_process";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { readSlug, slugify } from "./slug";

test.each([
  ["Update the MCP server!", "update-the-mcp-server"],
  ["Don't touch Cafe\u0301.lock", "dont-touch-café-lock"],
  ["결제 재시도", "결제-재시도"],
  ["भुगतान ठीक करें", "भुगतान-ठीक-करें"],
  ["⚠️ ../@{", "order"],
  [
    "Move the newsletter sign-up form from the footer to the header",
    "move-the-newsletter-sign-up-form-from-the-footer",
  ],
])("%j", (title, slug) => expect(slugify(title)).toBe(slug));

test("every slug is a valid branch and file name, and reads as itself", async () => {
  const unit = fc.oneof(
    fc.constantFrom("a", "İ", "한", ".", ".lock", "_"),
    fc.string({ unit: "binary", maxLength: 1 }),
  );
  const titles = await fc.sample(fc.string({ unit, maxLength: 120, size: "max" }), { seed: 7, numRuns: 60 });
  for (const slug of [...titles, "a..b", "a.lock", "a.", ".a", "한".repeat(99)].map(readSlug)) {
    expect(() => execFileSync("git", ["check-ref-format", `refs/heads/chief/${slug}`])).not.toThrow();
    expect(slug).not.toContain("/");
    expect(Buffer.byteLength(slug.normalize("NFD"))).toBeLessThan(240);
    expect(readSlug(slug)).toBe(slug);
    expect(readSlug(`${slug}-2`)).toBe(`${slug}-2`);
  }
});
