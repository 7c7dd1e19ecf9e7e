import { z } from "zod";
import { route } from "@/lib/http";
import { resolveLedgerEdit } from "@/lib/ledger";

export const POST = route(
  z.object({ id: z.int(), ruling: z.enum(["applied", "discarded"]) }),
  (chief, { id, ruling }) => resolveLedgerEdit(chief, id, ruling),
);
