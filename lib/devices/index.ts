export { deviceName } from "./device-name";
export {
  deviceWithKey,
  listDevices,
  recordSeen,
  refuseSignedOutDevice,
  revokeAllDevices,
  revokeDevice,
} from "./devices";
export { createPairingCode, isOpenCode, openCodeExpiries, redeemCode } from "./pairing";
