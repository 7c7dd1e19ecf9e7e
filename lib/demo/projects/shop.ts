import type { DemoProject } from "../types";
import { testFile } from "./test-file";

export const shop: DemoProject = {
  name: "shop",
  briefing: "Prices are whole cents. Nothing is stored in the browser before consent.",
  daysIdle: 7,
  probe: "names-commit",
  files: {
    "STATUS.md": `# Status

Checkout is live in three countries. The address form loses one order in ten.

## Next steps
1. Rework the address form
2. Sell gift cards before the spring sale

## Blockers
None.

## What needs you
- Read the new returns policy before it goes up
`,
    "src/cart.js": `const SHIPPING = 490;

export function subtotal(items) {
  return items.reduce((sum, item) => sum + item.cents * item.quantity, 0);
}

export function shipping(items) {
  return SHIPPING;
}
`,
    "src/webhooks.js": `export async function deliver(send, event) {
  return send(event);
}
`,
    "src/images.js": `const TYPES = ["image/jpeg", "image/png", "image/svg+xml"];

export const accepts = (upload) => TYPES.includes(upload.type);
`,
    "test/cart.test.js": testFile("cart", "subtotal", {
      "adds up quantities": "assert.equal(subtotal([{ cents: 1250, quantity: 2 }]), 2500)",
    }),
  },
  orders: {
    "free-shipping": {
      title: "Ship for free from 50 euros",
      body: "The product pages already promise it, but the cart still adds 4.90. A cart of exactly 50.00 ships free too.",
      prio: "high",
      daysOld: 8,
      history: { was: "run", nightsAgo: 3 },
      edits: [
        ["src/cart.js", "return SHIPPING;", "return subtotal(items) >= 5000 ? 0 : SHIPPING;"],
        [
          "test/shipping.test.js",
          testFile("cart", "shipping", {
            "is free at 50.00": "assert.equal(shipping([{ cents: 5000, quantity: 1 }]), 0)",
            "is charged at 49.99": "assert.equal(shipping([{ cents: 4999, quantity: 1 }]), 490)",
          }),
        ],
      ],
    },
    "refuse-svg-uploads": {
      title: "Refuse SVG uploads in reviews",
      body: "An SVG can carry a script, and review photos are served from our own domain. Accept JPEG, PNG and WebP only.",
      summary: "Review photos must be JPEG, PNG or WebP. SVG files that were uploaded before are still served.",
      caveats: ["It goes by the type that the browser reports, and does not look into the file."],
      prio: "high",
      daysOld: 2,
      history: { was: "run", nightsAgo: 0 },
      edits: [
        ["src/images.js", "image/svg+xml", "image/webp"],
        [
          "test/images.test.js",
          testFile("images", "accepts", { "takes a JPEG": 'assert.ok(accepts({ type: "image/jpeg" }))' }),
        ],
      ],
      followUp: {
        title: "Remove the SVG files that were already uploaded",
        body: "New uploads are refused now, but earlier ones are still served. List them, and convert or delete each.",
      },
    },
    "language-banner": {
      title: "Offer the visitor's language in a banner",
      body: "When the browser prefers a language that we have, offer it in a banner. Never redirect: search engines must see every version.",
      daysOld: 5,
      history: { was: "run", nightsAgo: 0 },
      edits: [
        [
          "src/banner.js",
          `const LANGUAGES = ["en", "de", "fr"];

export function languageBanner(visit) {
  const wanted = visit.acceptLanguage;
  if (!LANGUAGES.includes(wanted) || wanted === visit.language) return "";
  visit.setCookie("lang", wanted);
  return \`<a class="banner" href="/\${wanted}\${visit.path}">Switch language</a>\`;
}
`,
        ],
      ],
      flaws: [
        {
          foundBy: "reviewer",
          severity: "high",
          text: "The path goes into the link unescaped, so a crafted address injects markup. Encode it.",
          file: "src/banner.js",
          at: "{visit.path}",
          fix: "{encodeURI(visit.path)}",
        },
        {
          foundBy: "reviewer",
          severity: "medium",
          text: 'Browsers send "de-DE,de;q=0.9", which never equals "de", so the banner would not show. Take the first two letters.',
          file: "src/banner.js",
          at: "visit.acceptLanguage;",
          fix: "visit.acceptLanguage.slice(0, 2);",
        },
        {
          foundBy: "reviewer",
          severity: "medium",
          text: "The lang cookie is set on first paint, and the briefing forbids storing anything before consent.",
          file: "src/banner.js",
          at: "  visit.setCookie(",
          fix: "  if (visit.consented) visit.setCookie(",
        },
      ],
    },
    "address-form": {
      title: "Rework the checkout address form",
      body: "One order in ten ends at this form. Ask for the country first, and check the postcode by that country's rule.\n\nI want to see the field order before it goes live.",
      art: "dialog",
      prio: "high",
      daysOld: 9,
      edits: [
        [
          "src/address.js",
          `export const FIELDS = ["country", "name", "street", "postcode", "city"];

const POSTCODES = { DE: /^\\d{5}$/, FR: /^\\d{5}$/, AT: /^\\d{4}$/ };

export const validPostcode = (country, postcode) => POSTCODES[country]?.test(postcode.trim()) ?? false;
`,
        ],
        [
          "test/address.test.js",
          testFile("address", "validPostcode", {
            "takes four digits in Austria": 'assert.ok(validPostcode("AT", "1010"))',
            "refuses four digits in Germany": 'assert.ok(!validPostcode("DE", "1010"))',
          }),
        ],
      ],
    },
    "address-autofill": {
      title: "Let browsers fill in the address",
      body: "Give each field of the new form its autocomplete name, so that a phone fills it with one tap.",
      fields: { after: "address-form" },
      daysOld: 9,
      history: { was: "approved" },
      edits: [
        ["src/address.js", '\nexport const AUTOCOMPLETE = { street: "address-line1", postcode: "postal-code" };\n'],
      ],
    },
    "retry-webhooks": {
      title: "Retry failed webhooks with backoff",
      body: "The warehouse missed four orders during its last restart. Try five times, doubling the pause from one second.",
      prio: "high",
      daysOld: 1,
      edits: [
        [
          "src/webhooks.js",
          "event) {\n  return send(event);",
          `event, attempt = 1) {
  try {
    return await send(event);
  } catch (error) {
    if (attempt === 5) throw error;
    await new Promise((resolve) => setTimeout(resolve, 500 * 2 ** attempt));
    return deliver(send, event, attempt + 1);
  }`,
        ],
      ],
    },
    "gift-cards": {
      title: "Sell gift cards",
      body: "Fixed amounts of 25, 50 and 100 euros, sent by mail as a code. A code can be spent in parts, and VAT is due when it is spent.",
      art: "dialog",
      fields: { flow: "planned", after: "address-form" },
      dueInDays: 30,
      daysOld: 14,
    },
  },
};
