import { constants } from "node:fs";
import { open } from "node:fs/promises";
import { errorCode } from "@/lib/errors";

const LARGEST = 1024 * 1024;

/** Reads a file that the agent controls, so a link to a hidden file is not followed and a FIFO is not waited on. */
export async function readAgentFile(path: string, name: string): Promise<string> {
  const notPlain = new Error(`${name} is not a plain file.`);
  const file = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK).catch((error) => {
    throw errorCode(error) === "ELOOP" ? notPlain : error;
  });
  try {
    const stats = await file.stat();
    if (!stats.isFile()) throw notPlain;
    if (stats.size > LARGEST) throw new Error(`${name} is over the limit of 1 MB.`);
    return new TextDecoder().decode(await file.readFile());
  } finally {
    await file.close();
  }
}
