import { readFileSync, writeFileSync } from "node:fs";

// A command agent that builds one file and passes every review.
readFileSync(0);
const builds = process.env.CHIEF_ROLE === "builder";
if (builds) writeFileSync("greeting.txt", "hello\n");
const result = builds ? { status: "done", summary: "Add a greeting" } : { verdict: "pass", findings: [] };
writeFileSync(String(process.env.CHIEF_RESULT), JSON.stringify(result));
