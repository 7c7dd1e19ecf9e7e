import * as z from "zod";
import { checkServer, serverKeys } from "./login";
import { limit, text } from "./values";

export const mailSchema = z
  .strictObject({ ...serverKeys, user: text, folder: text.default("Chief"), every: limit.prefault("2m") })
  .superRefine(checkServer);

export type MailConfig = z.infer<typeof mailSchema>;
