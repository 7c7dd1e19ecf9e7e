import { expect, test } from "vitest";
import { SAVED_AS } from "@/test/samples";
import { parseStatus } from "./status/parse";
import { readTasks } from "./tasks/read";
import { isOpenItem } from "./tasks/types";

const ROADMAP = `# Roadmap: Shop
## Milestones
- ✅ **v1.0 Cart** - Phase 1 (shipped 2026-05-01)
- 🔲 **v1.1 Maps** - Phases 2-5 (in progress)
## Phases
- [x] **Phase 1: Cart** - Buy things
- [ ] **Phase 3: Tiles** - Draw the map
- [ ] **Phase 4: Routes** - Find the way
## Phase Details
### Phase 1: Cart
**Plans**: 1 plan
- [ ] 01-01-PLAN.md - Basket
### Phase 2: Keys
**Plans:** 1/1 plans complete
- [ ] 02-01-PLAN.md - Get a key
### Phase 3: Tiles
**Depends on**: Phase 1
- [ ] 03-01-PLAN.md - Cache
### Phase 4: Routes
**Depends on**: Phase 03 (all 5 layers)
### Phase 5: Pins
**Goal**: People mark places
- [ ] 05-01: TBD
## Progress
Phases execute in numeric order: 1 -> 2 -> 3

| Phase | Plans Complete | Status |
|--|--|--|
| 3. Tiles | 0/1 | Not started |
| 5. Pins | 0/1 | 🚧 Ready |
`;

const OPEN = ["Phase 3: Tiles - Draw the map", "Phase 4: Routes - Find the way", "Phase 5: Pins"];

test("as a status, a roadmap is its milestone and its open phases, however it was saved", () => {
  for (const save of [String, ...Object.values(SAVED_AS)]) {
    expect(parseStatus(save(ROADMAP))).toMatchObject({
      summary:
        "🔲 v1.1 Maps - Phases 2-5 (in progress) · 2 of 5 phases done. Open: Phase 3: Tiles, Phase 4: Routes and Phase 5: Pins",
      next: OPEN,
    });
  }
});

test("each open phase is one order, after those that it depends on", () => {
  const open = readTasks(ROADMAP, ".planning/ROADMAP.md").items.filter(isOpenItem);
  expect(open.map(({ draft }) => draft.title)).toEqual(OPEN);
  expect(open.map(({ id, needs }) => [id, needs])).toEqual([
    ["Phase 3", ["Phase 1"]],
    ["Phase 4", ["Phase 3"]],
    ["Phase 5", []],
  ]);
});

test("phases of one's own are not read by the template", () => {
  expect(parseStatus("# Roadmap\n## Phase 1: Plans page\n- [ ] Tax\n- [ ] Logo").next).toEqual(["Tax", "Logo"]);
});
