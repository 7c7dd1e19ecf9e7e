export { installService, type ServiceStatus, serviceStatus, uninstallService } from "./manage";
export { keepAwake, onBattery } from "./power";
export { serviceProgram } from "./program";
