import { noInput, route } from "@/lib/http";
import { checkMail } from "@/lib/intake";

export const POST = route(noInput, async (chief) => ({
  problem: await checkMail(chief, { immediate: true, signal: new AbortController().signal }),
}));
