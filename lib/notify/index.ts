export { channelsOf } from "./channels";
export { deliverDue } from "./deliver";
export { sendTest } from "./send";
export { type ChannelSettings, channelSettings, readChannelSettings, saveChannelSettings } from "./settings";
export { desktopAdvice } from "./transports/desktop";
export { undelivered } from "./undelivered";
