import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import { dirname, join } from "node:path";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { chiefBin } from "@/lib/home/install";
import { openHome } from "@/lib/home/paths";
import { makeScratch } from "@/test/scratch";
import { installService, serviceStatus, uninstallService } from "./manage";

const AWKWARD = 'a b %h $HOME & <é> "日本"';

// The PATH holds nothing but these, so no test can reach the machine's own service manager.
const STAND_INS = {
  systemctl: `#!/bin/sh
echo "$*" >> "$HOME/calls"
case "$*" in
  *restart*) echo 4242 > "$HOME/pid" ;;
  *disable*) echo 0 > "$HOME/pid" ;;
  *MainPID*) read pid < "$HOME/pid"; echo "$pid" ;;
esac`,
  launchctl: `#!/bin/sh
echo "$*" >> "$HOME/calls"
read pid < "$HOME/pid"
case "$1" in
  bootstrap) [ "$pid" = 0 ] || exit 5; echo 4242 > "$HOME/pid" ;;
  bootout) echo ending > "$HOME/pid"; exit 36 ;;
  print) [ "$pid" = 0 ] && exit 113; [ "$pid" = ending ] && echo 0 > "$HOME/pid"; printf '\\tstate = running\\n\\tpid = %s\\n' "$pid" ;;
esac`,
};

let scratch: ReturnType<typeof makeScratch>;
let bin: string;

beforeEach(() => {
  scratch = makeScratch();
  bin = join(scratch.dir, AWKWARD.replaceAll('"', ""));
  scratch.write(bin, STAND_INS);
  scratch.write(scratch.user, { pid: "0\n" });
  symlinkSync(process.execPath, join(bin, "node"));
});
afterEach(() => scratch.remove());

function hostOn(platform, extra = {}) {
  const env = { ...scratch.env, PATH: bin, DEPLOY_KEY: "a-secret", ...extra };
  return { home: openHome(env), env, platform };
}

const calls = () => readFileSync(join(scratch.user, "calls"), "utf8").split("\n");
const has = (program) => !spawnSync(program, ["--version"]).error;

async function installAwkward(platform) {
  const host = hostOn(platform, { CHIEF_HOME: join(scratch.dir, "homes", AWKWARD) });
  await installService(host);
  return { home: host.home, ...(await serviceStatus(host)) };
}

describe.each(["linux", "darwin"])("on %s", (platform) => {
  test("the service installs, installs again over itself, and is removed", async () => {
    const host = hostOn(platform);
    expect(await serviceStatus(host)).toMatchObject({ installed: false, running: false });
    await installService(host);
    await installService(host);
    const status = await serviceStatus(host);
    expect(status).toMatchObject({ installed: true, running: true, pid: 4242 });
    expect(readFileSync(status.file, "utf8")).not.toContain("a-secret");
    expect(dirname(status.log)).toBe(host.home.state);
    expect(statSync(status.log).mode & 0o777).toBe(0o600);

    expect(await uninstallService(host)).toBe(true);
    expect(readFileSync(join(scratch.user, "pid"), "utf8")).toBe("0\n");
    expect(existsSync(status.file)).toBe(false);
    expect(await uninstallService(host)).toBe(false);
  });

  test("another home gets another service", async () => {
    await installService(hostOn(platform));
    expect((await serviceStatus(hostOn(platform, { CHIEF_HOME: join(scratch.dir, "trial") }))).installed).toBe(false);
  });

  test("without a service manager it says so and writes nothing", async () => {
    const empty = join(scratch.dir, "empty");
    mkdirSync(empty);
    const host = hostOn(platform, { PATH: empty });
    await expect(installService(host)).rejects.toThrow(/ctl was not found\)\. Nothing was changed/);
    expect((await serviceStatus(host)).installed).toBe(false);
  });

  test("a line break in a path is refused", async () => {
    const host = hostOn(platform, { CHIEF_HOME: join(scratch.dir, "two\nlines") });
    await expect(installService(host)).rejects.toThrow(/control character/);
  });
});

test("systemd is told to enable the unit, and lingering is mentioned until it is on", async () => {
  const host = hostOn("linux");
  await installService(host);
  expect(calls().slice(1, 4)).toEqual([
    "--user daemon-reload",
    "--user enable chief.service",
    "--user restart chief.service",
  ]);
  expect((await serviceStatus(host)).notes.join()).toContain("loginctl enable-linger");
  scratch.write(bin, { loginctl: "#!/bin/sh\necho yes" });
  expect((await serviceStatus(host)).notes).toEqual([]);
});

test("a refusal by systemd is passed on in its own words", async () => {
  scratch.write(bin, { systemctl: '#!/bin/sh\n[ "$2" != enable ] || { echo "Unit is masked." >&2; exit 1; }' });
  await expect(installService(hostOn("linux"))).rejects.toThrow(/enable chief.service" failed: Unit is masked/);
});

test("launchd gets the agent in the owner's desktop session", async () => {
  await installService(hostOn("darwin"));
  expect(calls()).toContain(`bootstrap gui/${userInfo().uid} ${scratch.user}/Library/LaunchAgents/local.chief.plist`);
});

test("a Mac's service says what it cannot read, and that an earlier plist is throttled", async () => {
  const host = hostOn("darwin", { CHIEF_HOME: join(scratch.user, "Documents/chief") });
  scratch.write(host.home.root, { "config.yaml": "roots: [~/Desktop, ~/code]" });
  await installService(host);
  const { file, notes } = await serviceStatus(host);
  expect(notes.slice(1)).toEqual([
    expect.stringMatching(/Chief's home .*~\/Documents/),
    expect.stringMatching(/a root .*~\/Desktop/),
  ]);
  writeFileSync(file, readFileSync(file, "utf8").replace(/.*ProcessType.*/, ""));
  expect((await serviceStatus(host)).notes[1]).toContain("slows this service down");
});

test.runIf(has("systemd-analyze"))("systemd's own parser reads awkward paths back as they were", async () => {
  const { home, file } = await installAwkward("linux");
  const { status, stdout } = spawnSync("systemd-analyze", ["verify", "--man=no", file], {
    env: { ...scratch.env, SYSTEMD_LOG_LEVEL: "debug" },
    encoding: "utf8",
  });
  // Among other things it checks that the program exists.
  expect(status).toBe(0);
  expect(stdout).toContain(`Environment: CHIEF_HOME=${home.root}\n`);
  expect(stdout).toContain(`Environment: PATH=${bin}:`);
  expect(stdout).toContain(`StandardOutputFileToAppend: ${home.state}/service.log\n`);
});

test.runIf(has("python3"))("a real plist parser reads awkward paths back as they were", async () => {
  const { home, file, log } = await installAwkward("darwin");
  const script = "import json, plistlib, sys; print(json.dumps(plistlib.load(open(sys.argv[1], 'rb'))))";
  expect(JSON.parse(execFileSync("python3", ["-c", script, file], { encoding: "utf8" }))).toMatchObject({
    ProgramArguments: [join(bin, "node"), chiefBin(), "start", "--no-open"],
    EnvironmentVariables: { CHIEF_HOME: home.root, PATH: expect.stringContaining(`${bin}:`) },
    KeepAlive: true,
    ProcessType: "Interactive",
    StandardOutPath: log,
  });
});
