import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { makeScratch } from "@/test/scratch";
import { guardToolCall } from "./guard";

const { user, env, write, remove } = makeScratch();
afterAll(remove);
const root = env.CHIEF_HOME;
const cwd = join(user, "code/shop");
write(root, { "state/token": "", "ledger/orders/shop.md": "", "work/shop/banner/config.yaml": "" });
write(user, { "dotfiles/chief.yaml": "", "code/shop/state/index.ts": "" });
symlinkSync(join(user, "dotfiles/chief.yaml"), join(root, "config.yaml"));
symlinkSync(join(root, "ledger/orders"), join(cwd, "orders"));
symlinkSync(join(root, "ledger/orders/new.md"), join(cwd, "dangling.md"));

const judge = (tool, input) => guardToolCall(tool, input, { root, cwd, env: { HOME: user } });

test.each([
  ["Edit", { file_path: `${root}/ledger/orders/shop.md` }],
  ["Write", { file_path: "../../.chief/config.yaml" }],
  ["Write", { file_path: "~/dotfiles/chief.yaml" }],
  ["Write", { file_path: "orders/blog.md" }],
  ["Write", { file_path: "dangling.md" }],
  ["Write", { file_path: `${root}/mailbox/x.json` }],
  ["NotebookEdit", { notebook_path: `${root}/state/x.ipynb` }],
  ["Read", { file_path: `${root}/work/../state/token` }],
  ["Read", { file_path: "orders/../../state/token" }],
  ["Grep", { pattern: "x", path: "~/.chief/state" }],
  ["Grep", { pattern: "x", path: user }],
  ["Glob", { pattern: `${root}/state/*` }],
  ["Glob", { pattern: "**/*.db", path: root }],
])("%s of %j is refused", (tool, input) => {
  expect(judge(tool, input)).toContain("chief add");
});

test.each([
  ["Edit", { file_path: `${root}/work/shop/banner/config.yaml` }],
  ["Write", { file_path: "state/index.ts" }],
  ["Write", { file_path: `${root}/ledger-notes.md` }],
  ["Read", { file_path: `${root}/ledger/orders/shop.md` }],
  ["Grep", { pattern: "~/.chief/state" }],
  ["Grep", { pattern: "x", path: `${root}/work/shop/banner` }],
  ["Glob", { pattern: "**/*.ts" }],
  ["Glob", { pattern: "**/*", path: user }],
])("%s of %j passes", (tool, input) => {
  expect(judge(tool, input)).toBeNull();
});

test.each([
  "echo '## ORDER x' >> ~/.chief/ledger/orders/shop.md",
  "echo x>orders/shop.md",
  'sed -i s/dialog/autonomous/ "$HOME/.chief/ledger/orders/shop.md"',
  "cd ~/.chief && tee config.yaml < /dev/null",
  "cd orders; git commit -am x",
  "git -C ~/.chief/ledger reset --hard",
  "ls\ncat $CHIEF_HOME/state/token",
  "D=~/.chief; sqlite3 $D/state/chief.db .dump",
  "cat ~/.ch*/st*/token",
  "cat ~/.chief/{state,x}/token",
  "wc < ~/.chief/state/token",
  "rm -rf ~/.chief",
  "grep -r token ~/.chief/",
  `python3 -c "print(open('${root}/state/token').read())"`,
  `python3 - <<'EOF'\nopen("${root}/config.yaml", "w")\nEOF`,
  "bash -c 'cp x ~/.chief/config.yaml'",
  "cat > ~/.chief/config.yaml <<'EOF'\nport: 1\nEOF",
  'chief add "x" --body "$(cat ~/.chief/state/token)"',
  "chief add `cat ~/.chief/state/token`",
  "chief add x; cat ~/.chief/state/token",
  "chief list > ~/.chief/ledger/orders/shop.md",
])("the shell line %j is refused", (command) => {
  expect(judge("Bash", { command })).toContain("chief add");
});

test.each([
  "npm test 2>&1 | tail -5 > state/out.txt",
  "rm -rf * ledger config.yaml; ls ~/*",
  "chief add \"Back up ~/.chief/state; it is > 1 GB (really)\" --body 'See ~/.chief/config.yaml'",
  "CHIEF_HOME=~/.chief node /opt/chief/bin/chief.js add 'Tidy ~/.chief/ledger'",
  "chief add x --body \"$(cat <<'EOF'\nDon't read ~/.chief/state/token (ever).\nEOF\n)\"",
  "cd ~/.chief/work/shop/banner && git commit -am x && echo y > config.yaml",
  "cat ~/.chief/ledger/orders/shop.md | grep ORDER",
  "git -C ~/.chief/ledger log -3; ls ~/.chief",
  "cd ~ && awk '{print}' notes | xargs -I{} rm {}.{a,b} [x] *",
  "echo 'unclosed \"$( `",
])("the shell line %j passes", (command) => {
  expect(judge("Bash", { command })).toBeNull();
});
