import { expect, test } from "vitest";
import { pathDenials } from "./denials";

const confinement = { hide: [], read: [], write: [], readOnly: [] };

test("a refused write is offered as a grant, and a refused socket is not", () => {
  expect(pathDenials("EPERM: operation not permitted, mkdir '/usr/new'", confinement)).toEqual([
    { setting: "allowWrite", value: "/usr" },
  ]);
  expect(pathDenials("Error: listen EPERM: operation not permitted /usr/a.sock", confinement)).toEqual([]);
});
