import { renderSVG } from "uqr";
import { createPairingCode } from "@/lib/devices";
import { noInput, route } from "@/lib/http";
import { formatTime } from "@/lib/text";

export const POST = route(noInput, (chief) => {
  const pairing = createPairingCode(chief);
  const image = `data:image/svg+xml,${encodeURIComponent(renderSVG(pairing.link, { border: 4, ecc: "M" }))}`;
  return { ...pairing, image, until: formatTime(pairing.expiresAt, chief.now()) };
});
