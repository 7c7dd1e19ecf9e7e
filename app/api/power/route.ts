import { noInput, route } from "@/lib/http";
import { onBattery } from "@/lib/service";

export const GET = route(noInput, async (chief) => ({ onBattery: await onBattery(process.platform, chief.env) }));
