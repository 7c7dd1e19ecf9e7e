import { join } from "node:path";
import { expect, test } from "vitest";
import { makeSite } from "@/test/model/site";
import { denialsIn } from "./denials";
import { portsInNetstat } from "./listeners";

const JOB_HOME = "/tmp/job/home";

test.each([
  ["cat: FILE: No such file or directory"],
  ["cat: FILE: Operation not permitted"],
  ["/bin/sh: 1: FILE: not found"],
  ["/bin/sh: 1: .: cannot open FILE: No such file"],
  ["Error: ENOENT: no such file or directory, open 'FILE'"],
  ["Error: Cannot find module 'FILE'"],
  ["FileNotFoundError: [Errno 2] No such file or directory: 'FILE'"],
  ["browserType.launch: Executable doesn't exist at FILE"],
  ["    main_test.go:12: open FILE: no such file or directory"],
  ["/usr/bin/python3: can't open file 'FILE': [Errno 2] No such file or directory"],
])("`%s` names the hidden file, by the owner's home or the job's", (line) => {
  const site = makeSite();
  for (const home of [site.owner.user, JOB_HOME]) {
    expect(denialsIn(line.replace("FILE", join(home, "Documents/tax.txt")), site.confine(), JOB_HOME)).toEqual([
      { setting: "allowRead", value: join(site.owner.user, "Documents/tax.txt") },
    ]);
  }
});

test("no grant is offered that would not help, or that would open the whole home", () => {
  const site = makeSite();
  const lines = [
    `cat: ${JOB_HOME}/Documents/absent: No such file or directory`,
    `cat: ${site.home.token}: No such file or directory`,
    `EPERM: operation not permitted, scandir '${site.owner.user}'`,
    `touch: cannot touch '${site.owner.user}/new': Operation not permitted`,
    `cat: ${site.worktree}/absent: No such file or directory`,
    `fatal: Unable to create '${site.repo}/.git/index.lock': Read-only file system`,
    "connect ECONNREFUSED 127.0.0.1:1",
  ];
  expect(denialsIn(lines.join("\n"), site.confine(), JOB_HOME)).toEqual([]);
});

test("a refused write is offered as a grant of the folder that exists", () => {
  expect(denialsIn("EPERM: operation not permitted, mkdir '/usr/new'", makeSite().confine(), JOB_HOME)).toEqual([
    { setting: "allowWrite", value: "/usr" },
  ]);
});

test("the ports in use are read from macOS's netstat", () => {
  const output = `Proto Recv-Q Send-Q  Local Address          Foreign Address        (state)
tcp4       0      0  127.0.0.1.5432         *.*                    LISTEN
tcp46      0      0  *.3000                 *.*                    LISTEN
tcp6       0      0  ::1.6379               *.*                    LISTEN
tcp4       0      0  127.0.0.1.5432         127.0.0.1.51234        ESTABLISHED`;
  expect(portsInNetstat(output)).toEqual([5432, 3000, 6379]);
});
