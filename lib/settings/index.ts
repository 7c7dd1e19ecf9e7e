export { changeSettings, consentedOrders, saveFields } from "./save";
export { writtenValues } from "./values";
