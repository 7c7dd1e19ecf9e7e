// The first match counts: Android also says Linux, and every browser also says Safari.
const SYSTEMS = {
  iPhone: /iPhone/,
  iPad: /iPad/,
  Android: /Android/,
  Mac: /Macintosh/,
  Windows: /Windows/,
  Linux: /Linux/,
};
const BROWSERS = { Firefox: /Firefox|FxiOS/, Edge: /Edg(A|iOS)?\//, Chrome: /Chrome|CriOS/, Safari: /Safari/ };

/** Such as "iPhone, Safari". None of the device's own text gets into it. */
export function deviceName(userAgent: string, installed: boolean): string {
  const first = (names: Record<string, RegExp>) => Object.entries(names).find(([, sign]) => sign.test(userAgent))?.[0];
  return [first(SYSTEMS) ?? "A device", installed ? "home screen" : first(BROWSERS)].filter(Boolean).join(", ");
}
