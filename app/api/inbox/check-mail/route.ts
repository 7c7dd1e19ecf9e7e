import { noInput, route } from "@/lib/http/route";
import { checkMail } from "@/lib/intake/mail/check";

export const POST = route(noInput, async (chief) => ({
  problem: await checkMail(chief, { hurried: true, signal: new AbortController().signal }),
}));
