export { channelsOf } from "./channels";
export { deliver } from "./deliver";
export { sendTest } from "./send-test";
export { type ChannelSettings, channelSettings, readChannelSettings, saveChannelSettings } from "./settings";
export { desktopAdvice } from "./transports/desktop";
export { undelivered } from "./undelivered";
