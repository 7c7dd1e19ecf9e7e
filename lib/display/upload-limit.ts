/** Below the 10 MB at which Next cuts a body short and still runs the handler on what is left. */
export const MAX_BODY_MB = 8;

export const MAX_BODY_BYTES = MAX_BODY_MB * 1024 * 1024;
