import { chmodSync } from "node:fs";
import { join } from "node:path";
import { chiefBin } from "@/lib/home";
import { chief, chiefWith, idOf, requireAllDone } from "../chief";
import { type ResultRow, sideBySide, wholeNumber } from "../measure";
import { sampleOrders } from "../orders";
import { type Bench, runProgram, writeFiles } from "../site";

const LARGE = 200;
const SMALL = 20;
/** A process that kept the transcript would grow by all that was added. A tenth leaves room for garbage collection. */
const MAX_GROWTH = (LARGE - SMALL) / 10;

const SAY_PEAK = 'data:text/javascript,process.on("exit", () => console.log(process.resourceUsage().maxRSS))';

/** It prints Claude Code's events, since Chief parses each of those and only copies a command agent's output. */
function verboseAgent(megabytes: number): string {
  const event = JSON.stringify({
    type: "assistant",
    message: { content: [{ type: "text", text: "word ".repeat(400) }] },
  });
  return `#!/bin/sh
cat > /dev/null
result='{"verdict":"pass"}'
if [ "$CHIEF_ROLE" = builder ]; then
  yes '${event}' | head -n ${Math.ceil((megabytes * 2 ** 20) / event.length)}
  echo work > work.txt
  result='{"status":"done"}'
fi
echo '{"type":"result","is_error":false,"terminal_reason":"completed","structured_output":'"$result}"
`;
}

export async function benchTranscript(bench: Bench): Promise<ResultRow[]> {
  const peakWith = (megabytes: number) => async () => {
    const bin = join(bench.folder, `talker-${megabytes}`);
    writeFiles(bin, verboseAgent(megabytes));
    chmodSync(bin, 0o755);
    const orders = sampleOrders(1);
    const site = chiefWith(bench, orders, { type: "claude", bin });
    runProgram(site, chief("approve", ...orders.map(idOf)));
    const output = runProgram(site, [process.execPath, "--import", SAY_PEAK, chiefBin(), "dispatch"]);
    requireAllDone(site);
    return Number(output.trim().split("\n").at(-1)) / 1024;
  };
  const [large, small] = await sideBySide(bench.reps, peakWith(LARGE), peakWith(SMALL));
  return [
    {
      what: `Peak memory of a run with a ${LARGE} MB transcript`,
      chief: `${wholeNumber(large)} MB`,
      against: `with ${SMALL} MB: ${wholeNumber(small)} MB`,
      result: `${wholeNumber(Math.abs(large - small))} MB ${large < small ? "less" : "more"}`,
      target: `under ${MAX_GROWTH} MB more`,
      met: large - small < MAX_GROWTH,
    },
  ];
}
