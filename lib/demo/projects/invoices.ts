import type { DemoProject } from "../types";
import { testFile } from "./test-file";

export const invoices: DemoProject = {
  name: "invoices",
  briefing: "Amounts are whole cents. An invoice that was sent is never changed.",
  daysIdle: 8,
  probe: "command",
  service: { run: "node scripts/tax-office.js", variable: "TAX_OFFICE_URL" },
  commitCheck: "head -1 | grep -qE '^.{1,72}$'",
  docs: ["nodejs.org"],
  preview: "SELLER_IBAN='DE02 1203 0000 0000 2020 51' node scripts/sample.js",
  files: {
    "docs/STATUS.md": `| Field | Value |
|---|---|
| Status | Beta, 40 paying accounts |
| Next action | Export a year's invoices for the tax office |
| Blockers | The export format is not chosen |
`,
    "src/tax.js": `const RATE = 0.19;

export function tax(net) {
  return Math.floor(net * RATE);
}
`,
    "src/invoice.js": `export function number(year, count) {
  return \`\${year}-\${count}\`;
}

export function header(invoice) {
  return [invoice.seller.name, invoice.seller.address];
}
`,
    "scripts/tax-office.js": `import { createServer } from "node:http";

createServer((request, response) => {
  console.log(request.method, request.url);
  response.end("19");
}).listen(process.env.PORT, "127.0.0.1", () => console.log("The stand-in for the tax office is ready."));
`,
    "scripts/sample.js": `import { createServer } from "node:http";
import { page } from "../src/page.js";

const seller = { name: "Linden Bookbinding", address: "12 Mill Lane, Leipzig", vatId: "DE 000 000 000" };
const invoice = { number: "2027-0042", seller, item: "Rebinding, half leather", net: 18000 };

createServer((request, response) => {
  response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end(page(invoice));
}).listen(process.env.PORT, "127.0.0.1");
`,
    "src/page.js": `import { header } from "./invoice.js";
import { tax } from "./tax.js";

const row = (label, cents) => \`<tr><td>\${label}</td><td align="right">\${(cents / 100).toFixed(2)} €</td></tr>\`;

export const page = (invoice) => \`<!doctype html>
<meta name="viewport" content="width=device-width">
<style>
  body { max-width: 30em; margin: 2em auto; padding: 0 1em; font: clamp(16px, 2vw, 26px)/1.5 sans-serif; color: #234 }
  table { width: 100%; border-collapse: collapse }
  td { padding: .5em 0; border-bottom: 1px solid #cdd }
  tr:last-child { font-weight: bold }
</style>
<h1>Invoice \${invoice.number}</h1>
<p>\${header(invoice).join("<br>")}</p>
<table>
  \${row(invoice.item, invoice.net)}
  \${row("Tax", tax(invoice.net))}
  \${row("Total", invoice.net + tax(invoice.net))}
</table>\`;
`,
    "test/office.test.js": `import assert from "node:assert/strict";
import { test } from "node:test";

test("the tax office names our rate", async () => {
  assert.equal(await (await fetch(process.env.TAX_OFFICE_URL + "/rate")).text(), "19");
});
`,
    "test/tax.test.js": testFile("tax", "tax", { "is 19 percent": "assert.equal(tax(10000), 1900)" }),
  },
  orders: {
    "pad-numbers": {
      title: "Pad invoice numbers to four digits",
      body: "Invoice 10 sorts before invoice 9 in every file manager. Pad new numbers; those already sent stay as they are.",
      daysOld: 6,
      history: { was: "run", nightsAgo: 2 },
      edits: [["src/invoice.js", "{count}", '{String(count).padStart(4, "0")}']],
    },
    "fix-tax-rounding": {
      title: "Round tax to the nearest cent",
      body: "We round down, so the tax on 9.99 is 1.89 where the customer's books say 1.90. Round half up.",
      prio: "high",
      daysOld: 2,
      history: {
        was: "overtaken",
        message: "Allow the reduced rate for books",
        by: [
          ["src/tax.js", "tax(net)", "tax(net, reduced = false)"],
          ["src/tax.js", "* RATE", "* (reduced ? 0.07 : RATE)"],
        ],
      },
      edits: [
        ["src/tax.js", "Math.floor", "Math.round"],
        ["test/rounding.test.js", testFile("tax", "tax", { "rounds half up": "assert.equal(tax(999), 190)" })],
      ],
    },
    "vat-id": {
      title: "Print the VAT id on each invoice",
      body: "Business customers abroad need it to reclaim tax. Put it under the seller's address.",
      fields: { after: "fix-tax-rounding" },
      daysOld: 2,
      history: { was: "approved" },
      edits: [["src/invoice.js", "seller.address]", "seller.address, invoice.seller.vatId]"]],
    },
    "payment-details": {
      title: "Print the bank details in a footer",
      body: "Customers keep asking where to pay. Put the IBAN and the invoice number under the total. I want to see the wording first.",
      fields: { confirm: "yes" },
      daysOld: 2,
      history: { was: "run", nightsAgo: 0 },
      subject: "Say where to pay in each invoice's footer",
      summary: "The footer names the IBAN, with the invoice number as the reference.",
      caveats: ["Invoices that were already sent do not get the footer."],
      ownerSteps: ["Set `SELLER_IBAN` in production. Without it the footer is left out."],
      edits: [
        [
          "src/footer.js",
          `export function footer(number, iban = process.env.SELLER_IBAN) {
  return iban ? \`Please pay to \${iban}, quoting \${number}.\` : "";
}
`,
        ],
        ["src/page.js", "import { header }", 'import { footer } from "./footer.js";\nimport { header }'],
        [
          "src/page.js",
          "</table>",
          `</table>\n<p style="padding: 1em; background: #e6f2ee">\${footer(invoice.number)}</p>`,
        ],
        [
          "test/footer.test.js",
          testFile("footer", "footer", { "names the account": 'assert.match(footer("2027-0001", "DE02"), /to DE02/)' }),
        ],
      ],
    },
    "export-format": {
      title: "Which format should the yearly export have?",
      body: "Six customers have asked for an export. Four want to open it in a spreadsheet, and two want to hand it to their accountant's software.",
      art: "decision",
      prio: "high",
      fields: { options: "CSV | DATEV | Both" },
      daysOld: 1,
      advice: "CSV. It serves four of the six at once, and a DATEV file can be made from the same rows later.",
    },
    "yearly-export": {
      title: "Export a year's invoices",
      body: "One file per year, in the chosen format, with number, date, net, tax and gross for each invoice.",
      fields: { after: "export-format" },
      dueInDays: 12,
      daysOld: 1,
    },
    "payment-reminders": {
      title: "Remind customers of overdue invoices",
      body: "One friendly mail after 14 days and a firmer one after 28. I want to read both texts first.",
      art: "dialog",
      daysOld: 11,
    },
  },
};
