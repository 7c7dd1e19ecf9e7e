import { ChiefError } from "@/lib/errors";
import { chiefBin } from "@/lib/home";
import { startWorker } from "@/lib/launch";
import { ownerEnv } from "@/lib/process";
import type { Chief } from "@/lib/store";
import { tailOf } from "@/lib/text";

const links = new WeakMap<Chief, Promise<string>>();

/** The sign-in link of a demo that ends with this process. There is one at a time. */
export function openDemo(chief: Chief): Promise<string> {
  const link = links.get(chief) ?? startDemo(chief);
  links.set(chief, link);
  return link;
}

function startDemo(chief: Chief): Promise<string> {
  const options = { args: ["demo", "--no-open", "--port", "0"], output: "pipe" as const };
  const demo = startWorker(chiefBin(), chief.home.root, ownerEnv(chief.env), new AbortController().signal, options);
  return new Promise((resolve, reject) => {
    let printed = "";
    let stderrTail = "";
    demo.process.stdout?.setEncoding("utf8").on("data", (text) => {
      printed += text;
      const link = /^http:\/\/127\.0\.0\.1:\d+\/\S*(?=\n)/m.exec(printed);
      if (link) resolve(link[0]);
    });
    demo.process.stderr?.setEncoding("utf8").on("data", (text) => {
      stderrTail = (stderrTail + text).slice(-2000);
    });
    void demo.ended.then((cause) => {
      links.delete(chief);
      reject(
        new ChiefError(
          "refused",
          `The demo did not start (${cause}). Nothing of yours was touched.\n${tailOf(stderrTail, 600)}`,
        ),
      );
    });
  });
}
