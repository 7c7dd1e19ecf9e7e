import { z } from "zod";
import { route } from "@/lib/http/route";
import { settleLedgerEdit } from "@/lib/ledger/edits";

export const POST = route(
  z.object({ id: z.int(), ruling: z.enum(["applied", "discarded"]) }),
  (chief, { id, ruling }) => settleLedgerEdit(chief, id, ruling),
);
