import { noInput, route } from "@/lib/http/route";
import { onBattery } from "@/lib/service/power";

export const GET = route(noInput, async (chief) => ({ onBattery: await onBattery(process.platform, chief.env) }));
