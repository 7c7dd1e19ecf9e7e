// A command agent for tests. It runs the test's script for its role, and otherwise builds one file or passes.
const fs = require("node:fs");
const path = require("node:path");
const { execSync, spawn } = require("node:child_process");

const folder = process.argv[2];
const { CHIEF_ROLE: role, CHIEF_ORDER: order, CHIEF_RESULT: resultFile } = process.env;
const prompt = fs.readFileSync(0, "utf8");
const callsFile = path.join(folder, "calls.jsonl");
const earlier = fs.readFileSync(callsFile, "utf8").split("\n").filter(Boolean).map(JSON.parse);
fs.appendFileSync(callsFile, `${JSON.stringify({ role, order, prompt, cwd: process.cwd(), pid: process.pid })}\n`);

const slug = order.split("/").at(-1);
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const tools = {
  fs,
  spawn,
  role,
  order,
  slug,
  prompt,
  resultFile,
  vars: JSON.parse(fs.readFileSync(path.join(folder, "vars.json"), "utf8")),
  /** 1 for the first call of this role for this order. */
  round: earlier.filter((call) => call.role === role && call.order === order).length + 1,
  write(file, text) {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, text);
  },
  sh: (command) => execSync(command, { encoding: "utf8" }),
  /** Tells the test that the agent has got this far, and waits until the test lets it go on. */
  async pauseAt(name) {
    fs.writeFileSync(path.join(folder, `${name}.reached`), String(process.pid));
    while (fs.existsSync(folder) && !fs.existsSync(path.join(folder, `${name}.go`))) await sleep(20);
  },
};

const plan = {
  understanding: `Add ${slug}.txt.`,
  assumptions: ["[verified] No such file exists."],
  impact: [`${slug}.txt`],
  successCriteria: [`test -f ${slug}.txt`],
  steps: [{ step: `Write ${slug}.txt.`, verify: "The file exists." }],
};
const usual = {
  builder: { status: "done", summary: `Built ${slug}.` },
  designer: { status: "done", requirements: [`${slug}.txt exists.`], design: "One file.\n\nRejected: two files." },
  tester: { status: "done", summary: "One test.", covers: [{ requirement: 1, test: `tests/${slug}.sh` }] },
  planner: { status: "done", plan, rating: "safe" },
  "plan-reviewer": { rating: "safe", findings: [] },
  reporter: { status: "done", report: `All is well with ${slug}.` },
  refiner: { questions: [], orders: [{ title: `Do a part of ${slug}`, body: "Done when: it is.", after: [] }] },
  advisor: { options: ["Do it", "Leave it"], recommendation: "Do it, as it is cheap." },
};

(async () => {
  const scripts = require(path.join(folder, "scripts.cjs"));
  const script = scripts[`${role} ${slug}`] ?? scripts[role];
  if (!script && role === "builder") tools.write(`${slug}.txt`, `${order} ${tools.round}\n`);
  if (!script && role === "tester") tools.write(`tests/${slug}.sh`, `test -f ${slug}.txt\n`);
  const result = (await script?.({ ...tools, plan })) ?? usual[role] ?? { verdict: "pass", findings: [] };
  fs.writeFileSync(resultFile, JSON.stringify(result));
  process.exit(0);
})();
