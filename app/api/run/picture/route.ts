import { z } from "zod";
import { route } from "@/lib/http";
import { PICTURE_KINDS } from "@/lib/types";
import { readPicture } from "@/lib/views";

const id = z.coerce.number<number>().int();
const input = z.object({ run: id, entry: id, shot: id, kind: z.enum(PICTURE_KINDS) });

export const GET = route(input, (chief, { run, entry, shot, kind }) => readPicture(chief, run, entry, shot, kind));
