export { changeSettings, consentedOrders, saveFields } from "./save";
export { type SuggestedExtras, suggestedExtras } from "./suggested";
export { fieldsOf, fromText, writtenValues } from "./values";
