import { expect, test } from "vitest";
import { parseStatus } from "./parse";

test.each([
  ["what is frozen", "## Next\n- Tax\n- Frozen: the old API\n- **Out of scope:** fax", ["Tax"]],
  ["what is frozen, in a line", "## Next\nShip the tax.\n\nFrozen: the old API, the fax.", ["Ship the tax."]],
  ["a file that is all code", "```markdown\n## Next\n- Tax\n```", ["Tax"]],
  ["a Spanish block of work", "## Bloque A: Pagos\n- Tarjetas", []],
  ["a step with a status", "## Next\n- Cart\n  - Status: done\n- Tax", ["Tax"]],
  ["Dutch", "## Open punten\n- Btw\n## Nog te doen\n- Logo", ["Btw", "Logo"]],
  [
    "a step in two lists",
    "## Next\n1. Implement the tax export\n2. Add tests\n3. Add tests for the cart\n## Phase 2\n- [ ] Tax exports\n- [ ] Tax import",
    ["Implement the tax export", "Add tests", "Add tests for the cart", "Tax import"],
  ],
  [
    "a step in two lists, in Chinese",
    "## 第二阶段\n- [ ] 订单导出\n- [ ] 订单导入\n## 下一步\n1. 实现订单导出功能",
    ["实现订单导出功能", "订单导入"],
  ],
  [
    "steps that differ in a number",
    "## Next\n- Train level 2 model\n## Later\n- Train level 3 model",
    ["Train level 2 model", "Train level 3 model"],
  ],
  [
    "praise and instructions among the steps",
    "## Next steps\n- Tax\n\n**Strengths:**\n- Fast\n\n**Key success factors:**\n- Stay small\n\nTo run it locally:\n1. Start the server",
    ["Tax"],
  ],
  [
    "a log without dates",
    "- Set up the repo.\n- Next: draw the map.\n- Blocker: no key.\n- Drew the map.\n- Next: add sound.\n- Added sound.\n- Fixed the jump.\n- Next: add a menu.",
    ["add a menu."],
  ],
  [
    "a log with times beside a list of steps",
    "## To do\n- Tax\n- Logo\n## Work log\n### 09:10 Cart\n- Next: try the cart\n### 09:40 Maps\n- Next: push it",
    ["Tax", "Logo"],
  ],
  [
    "good news among the steps",
    "## Next\n- The app is now stable\n- No known faults\n- No tests for the cart\n- Tax",
    ["No tests for the cart", "Tax"],
  ],
  ["a bullet that leads up to them", "## Left\n- Future features include:\n  - Tax\n  - Logo", ["Tax", "Logo"]],
  [
    "headings of what is lacking",
    "## Still requires a review\n- Tax\n## Parts not yet usable\n- Logo",
    ["Tax", "Logo"],
  ],
  ["a template", "## Next\n- (first step)\n- [Second step]\n- Tax (EU)", ["Tax (EU)"]],
  ["what was closed", "## Open work\n- #2 closed - the logo\n- Tax\n\nFixed since May:\n- Cart", ["Tax"]],
  ["an open part among finished ones", "## Done\n### Cart\nIt adds up.\n### Tax (pending)\nSoon.", ["Tax (pending)"]],
  ["an estimate", "## Next\n- Tax\n## Estimated remaining\n- Cart: 3 days", ["Tax"]],
  ["a table of measures", "| Metric | Status |\n|-|-|\n| Speed | Pending |\n## Next\n- Tax", ["Tax"]],
  ["a table by owner", "| Owner | Area | Status |\n|-|-|-|\n| Kim | Tax | Pending |", ["Tax"]],
  ["a table of two versions", "| Part | v1 Status | v2 Status |\n|-|-|-|\n| Tax | Done | Planned |", ["Tax"]],
  ["a remark on a finished row", "| Part | Status |\n|-|-|\n| Cart | Done (demo pending) |\n| Tax | Open |", ["Tax"]],
  [
    "a state that counts the plans of past phases",
    "# Project State\n## Phase 1 Summary\nPlans: 2\n## Next\n- Tax",
    ["Tax"],
  ],
])("the next steps of %s", (_, text, next) => {
  expect(parseStatus(text)).toMatchObject({ next, blockers: [] });
});

test.each([
  [
    "a table",
    "## Status\nThe shop is live. It has these parts:\n\n| Part | Size |\n|-|-|\n| 1 | 2 |",
    "The shop is live.",
  ],
  ["code", "## Status\nThe shop is live. To start it, run:\n```\nmake\n```", "The shop is live."],
  ["a heading", "## Status\nThe shop is live.\n\nThe parts that we have are as follows:\n### A\n", "The shop is live."],
])("a summary does not trail off into the lead-in of %s", (_, text, summary) => {
  expect(parseStatus(text).summary).toBe(summary);
});

test("a Spanish file that opens with a notice", () => {
  const { summary, next } = parseStatus(
    "# Progreso\nBitácora del avance del proyecto. Se actualiza al final de cada sesión.\n\nLa tienda ya está en producción.\n" +
      "## Módulos\n| Módulo | Estado |\n|-|-|\n| Carrito | Hecho |\n| Pagos | Sin empezar |\n| Envíos | A medias |\n| Mapa | En revisión |\n" +
      "## Pendiente\n### Antes de salir a producción\n- Copias",
  );
  expect(summary).toMatch(/^La tienda ya está en producción\./);
  expect(next).toEqual(["Copias", "Pagos", "Envíos", "Mapa"]);
});
