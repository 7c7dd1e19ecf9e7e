import { z } from "zod";
import { deviceName, redeemCode } from "@/lib/devices";
import { ChiefError } from "@/lib/errors";
import { bearerOf, route } from "@/lib/http";

/** The one route that a pairing code opens. The code stands where a key would. */
export const POST = (request: Request) =>
  route(z.object({ installed: z.boolean().default(false) }), (chief, { installed }) => {
    const name = deviceName(request.headers.get("user-agent") ?? "", installed);
    const key = redeemCode(chief, bearerOf(request.headers) ?? "", name);
    if (!key) throw new ChiefError("refused", "This code is wrong, used or expired. Get a new one.");
    return { key };
  })(request);
