import * as fc from "fast-check";
import { expect, test } from "vitest";
import { maskSecrets, streamMasker } from "./mask";

test("a secret is masked plain and inside JSON, and a short one is left", () => {
  const secret = 'line "one"\nline two';
  const text = [secret, JSON.stringify(secret), JSON.stringify(JSON.stringify(secret)), "true"].join(" ");
  expect(maskSecrets(text, [secret, "true", ""])).toBe('[secret] "[secret]" "\\"[secret]\\"" true');
});

test("a secret that holds or overlaps another is masked whole", () => {
  expect(maskSecrets("<abcdefgh> <abcdefXYZ>", ["abcdef", "abcdefgh", "defXYZ"])).toBe("<[secret]> <[secret]>");
});

test("however a stream is cut, it is masked as the whole text is", async () => {
  const secrets = ["hunter22", "hunter22-and-more", "two\nlines"];
  const text = fc
    .array(fc.constantFrom(...secrets, "hunt", "two\n", "x", "two\\nlines"))
    .map((parts) => parts.join(""));
  await fc.assert(
    fc.property(text, fc.integer({ min: 1, max: 20 }), (whole, size) => {
      const masker = streamMasker(secrets);
      const chunks = whole.match(new RegExp(`.{1,${size}}`, "gs")) ?? [];
      expect(chunks.map(masker.push).join("") + masker.end()).toBe(maskSecrets(whole, secrets));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("a stream is masked among 200,000 secrets", () => {
  const masker = streamMasker(Array.from({ length: 200_000 }, (_, n) => `token-${n}-x`));
  const masked = ["a token-199", "999-x, token-200000-x, tok", "en-7-x"].map(masker.push).join("") + masker.end();
  expect(masked).toBe("a [secret], token-200000-x, [secret]");
});
