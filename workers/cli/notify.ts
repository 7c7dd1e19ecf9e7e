import { ChiefError } from "@/lib/errors";
import { sendTest } from "@/lib/notify";
import { countOf } from "@/lib/text";
import { print, printJson } from "./output";
import { openForCommand } from "./session";

export async function testChannels(options: { json?: boolean }): Promise<void> {
  const chief = openForCommand();
  const { channels } = chief.config().notify;
  if (channels.length === 0) throw new ChiefError("config", "There is no channel. Add one under notify.channels.");
  const results = await Promise.all(channels.map((channel) => sendTest(chief, channel)));
  if (options.json) printJson(results);
  else
    for (const { channel, problem, advice } of results)
      print(problem ? `Failed: ${channel}. ${problem}` : `Sent: ${channel}${advice ? `. ${advice}` : ""}`);
  const failed = results.filter(({ problem }) => problem).length;
  if (failed > 0) throw new ChiefError("refused", `${countOf(failed, "channel")} did not accept the test message.`);
}
