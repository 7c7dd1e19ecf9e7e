import { z } from "zod";
import { startTryOut } from "@/lib/actions";
import { ChiefError } from "@/lib/errors";
import { route } from "@/lib/http";
import { readTryOut } from "@/lib/views";

const id = z.coerce.number<number>().int();

export const GET = route(z.object({ run: id, question: id }), (chief, { run, question }, { device }) =>
  readTryOut(chief, run, question, device === null),
);

export const POST = route(z.object({ run: id, question: id, commit: z.string() }), (chief, { run, ...shown }, from) => {
  if (from.device !== null) throw new ChiefError("refused", '"Try it" works only on the machine that Chief runs on.');
  return startTryOut(chief, run, shown);
});
