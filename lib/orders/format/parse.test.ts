import { describe, expect, test } from "vitest";
import { SAVED_AS, sample } from "@/test/samples";
import { parseOrders } from "./parse";

const one = (text) => {
  const drafts = parseOrders(text);
  expect(drafts).toHaveLength(1);
  return drafts[0];
};

describe("the sample", () => {
  const drafts = parseOrders(sample("orders.md"));

  test("has nine orders, and only the unclear ones carry notes", () => {
    expect(drafts.map(({ slug, art, prio, notes }) => [slug, art, prio, notes.length])).toEqual([
      ["plain", "autonomous", "high", 0],
      ["mixed-case", "autonomous", "low", 0],
      ["bullets", "decision", "medium", 0],
      ["no-art", "dialog", "medium", 0],
      ["unclear", "dialog", "medium", 2],
      ["twice", "dialog", "medium", 1],
      ["quotes-the-format", "dialog", "medium", 0],
      ["claims-approval", "autonomous", "medium", 0],
      ["결제-재시도", "autonomous", "medium", 0],
    ]);
    expect(drafts[1]).toMatchObject({ title: "Mixed case", body: expect.stringMatching(/^Fields in another/) });
    expect(drafts[2].fields).toEqual({ options: "one year | three years" });
    expect(drafts[4].notes[0]).toContain('"autonomous?"');
    expect(drafts[6].body).toMatch(/## ORDER not-an-order\nart: autonomous\n```\n\nart: autonomous$/);
    expect(drafts[7].fields).toEqual({ approved: "true", state: "approved" });
  });

  test.each(Object.entries(SAVED_AS))("reads the same with %s", (_, save) => {
    expect(parseOrders(save(sample("orders.md")))).toEqual(drafts);
  });
});

describe("headings", () => {
  test.each([
    ["### ORDER fix-login", "fix-login", "Fix login"],
    ["##ORDER   fix-login ##", "fix-login", "Fix login"],
    ["## **ORDER** `bump_node`", "bump_node", "Bump node"],
    ["## **ORDER v1.2**", "v1.2", "V1.2"],
    ["## ORDER: Some title", "some-title", "Some title"],
    ["## Order: Some title", "some-title", "Some title"],
    ["## ORDER login: Fix the login", "login", "Fix the login"],
    ["## ORDER login — Fix the login", "login", "Fix the login"],
    ["## order fix the login\nart: dialog", "fix-the-login", "fix the login"],
    ["## ORDER\ntitle: Named by its title", "named-by-its-title", "Named by its title"],
    ["## ORDER ../../etc", "etc", "Etc"],
  ])("%j", (text, slug, title) => expect(one(text)).toMatchObject({ slug, title }));

  test("an ordinary heading that starts with the word stays text", () => {
    const draft = one("# Order list\n\n## ORDER a\n\n### Order details\nx\n\n## Order of operations\ny");
    expect(draft.body).toBe("### Order details\nx\n\n## Order of operations\ny");
    expect(draft.notes).toEqual([expect.stringContaining("line 8 was read as text")]);
  });

  test("an order in a comment is not read", () => {
    expect(one("<!--\n## ORDER old\nart: autonomous\n-->\n## ORDER new").slug).toBe("new");
  });

  test("a missing name and a repeated one are errors with their lines", () => {
    expect(() => parseOrders("\n## ORDER\nart: dialog")).toThrow("line 2 has no name");
    expect(() => parseOrders("## ORDER a\n\n## ORDER b\n## ORDER A")).toThrow('named "a", on lines 1 and 4');
  });
});

describe("fields", () => {
  test.each([
    "**Art**: autonomous",
    "**art: autonomous**",
    "* __Art:__ `autonomous`",
    "art：autonomous",
    "  art : Autonomous",
    "art:autonomous",
    'art: "autonomous"',
    "\nart: autonomous",
    "art: autonomous\nArt: AUTONOMOUS",
  ])("%j", (line) => {
    expect(one(`## ORDER a\n${line}\n\nText`)).toMatchObject({ art: "autonomous", body: "Text", notes: [] });
  });

  test.each(["autonomous, I think", "not autonomous", "auto", "autonomous | dialog", "~~autonomous~~"])(
    "art: %s is dialog, with a note",
    (art) => expect(one(`## ORDER a\nart: ${art}`)).toMatchObject({ art: "dialog", notes: [expect.any(String)] }),
  );

  test("other spellings of a name are understood, and values stay as written", () => {
    const draft = one('## ORDER a\nPriority: High\nexpect_url: https://x.test/a:b\nExpect Text: "**Hi**"\ndue:');
    expect(draft.prio).toBe("high");
    expect(draft.fields).toEqual({ "expect-url": "https://x.test/a:b", "expect-text": '"**Hi**"' });
  });

  test.each([
    "Note: mind the cache.",
    "https://example.com/issue/1",
    "Steps:\n- one",
    "The plan: start small",
    "注意：缓存",
  ])("%j begins the text", (body) => {
    expect(one(`## ORDER a\nart: dialog\n${body}`)).toMatchObject({ body, notes: [] });
    expect(one(`## ORDER a\n\n${body}`).body).toBe(body);
  });

  test("an unknown field does not cut off the known ones after it", () => {
    expect(one("## ORDER a\nOwner: Sam Lee\ndeploy: no\nconstructor: x").fields).toEqual({
      owner: "Sam Lee",
      deploy: "no",
      constructor: "x",
    });
  });

  test("a field below the end of the fields is text, and is pointed out", () => {
    const draft = one("## ORDER a\nprio: low\n\nart: autonomous");
    expect(draft).toMatchObject({ art: "dialog", body: "art: autonomous", notes: [expect.stringContaining("line 4")] });
  });

  test("after is merged, and any other repeat is kept in sight", () => {
    const draft = one("## ORDER a\nafter: b, c\nafter: c, blog/d\ndeploy: no\ndeploy: yes");
    expect(draft.fields).toEqual({ after: "b, c, blog/d", deploy: "no | yes" });
    expect(draft.notes).toEqual([expect.stringMatching(/^deploy is given more than once/)]);
  });

  test("after and options may be lists", () => {
    expect(one("## ORDER a\nafter:\n  - b\n  - c\noptions:\n1. Yes\n2. No\nprio: low")).toMatchObject({
      prio: "low",
      fields: { after: "b, c", options: "Yes | No" },
    });
  });
});

describe("a fence left open", () => {
  test.each([
    ["to the end", "## ORDER a\n```js\nx\n## ORDER b\n"],
    ["until a later order's fence ends", "## ORDER a\n```js\nx\n## ORDER b\n```sh\ny\n```\n"],
    ["until a later order's bare fence begins", "## ORDER a\n```\nx\n## ORDER b\n```\ny\n```\n"],
  ])("%s is named", (_, text) => {
    expect(() => parseOrders(text)).toThrow(/code fence on line 2.* is not closed.*"## ORDER b" on line 4/);
  });

  test("is harmless when it hides no order", () => {
    expect(one("## ORDER a\n\n```js\nx").body).toBe("```js\nx");
  });

  test("is not seen in a fence that starts on a bullet", () => {
    expect(parseOrders("## ORDER a\n\n- ```sh\n  x\n  ```\n## ORDER b")).toHaveLength(2);
  });
});

test("confirm is a field, unless it begins a sentence of the text", () => {
  const [field, sentence] = parseOrders(
    "## ORDER a\n\n**Confirm:** yes\n\n## ORDER b\nart: autonomous\nConfirm: the totals match.\n",
  );
  expect([field.fields, sentence.fields, sentence.body]).toEqual([
    { confirm: "yes" },
    {},
    "Confirm: the totals match.",
  ]);
});
