import { z } from "zod";
import { route } from "@/lib/http";
import { settleLedgerEdit } from "@/lib/ledger";

export const POST = route(
  z.object({ id: z.int(), ruling: z.enum(["applied", "discarded"]) }),
  (chief, { id, ruling }) => settleLedgerEdit(chief, id, ruling),
);
