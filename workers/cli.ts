import { CommanderError } from "commander";
import { errorCode, messageOf } from "@/lib/errors";
import { printMessage } from "./cli/output";
import { program } from "./cli/program";

// A reader such as `head` may leave early; the command still finishes its work.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error) => {
    if (errorCode(error) !== "EPIPE" && errorCode(error) !== "EIO") throw error;
  });
}

program.parseAsync().catch((error) => {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else {
    printMessage(`chief: ${messageOf(error)}`);
    if (process.env.CHIEF_DEBUG) console.error(error);
    process.exitCode = 1;
  }
});
