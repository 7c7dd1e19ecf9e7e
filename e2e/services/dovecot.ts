import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ImapFlow } from "imapflow";
import { freePort, serve } from "./process";

export const PASSWORD = "right-password";

const id = (...args) => execFileSync("id", args, { encoding: "utf8" }).trim();

/** Dovecot 2.3 on loopback, in a folder of its own. Any user name gets in with `PASSWORD`. */
export async function startDovecot() {
  // Not macOS's long temp path, which leaves no room for a socket's name.
  const dir = mkdtempSync("/tmp/chief-dovecot-");
  chmodSync(dir, 0o755);
  mkdirSync(join(dir, "mail"));
  chmodSync(join(dir, "mail"), 0o777);
  const [cert, key] = [join(dir, "cert.pem"), join(dir, "key.pem")];
  const request = "req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=test -addext subjectAltName=IP:127.0.0.1";
  execFileSync("openssl", [...request.split(" "), "-out", cert, "-keyout", key], { stdio: "ignore" });

  const [port, tlsPort] = [await freePort(), await freePort()];
  // Dovecot lets root neither log in nor own mail.
  const user = process.getuid() === 0 ? "nobody" : id("-un");
  const config = `
    base_dir = ${dir}/run
    state_dir = ${dir}/state
    log_path = ${dir}/log
    protocols = imap
    listen = 127.0.0.1
    ssl_cert = <${cert}
    ssl_key = <${key}
    auth_failure_delay = 0
    first_valid_uid = 1
    default_login_user = ${user}
    default_internal_user = ${user}
    default_internal_group = ${id("-gn", user)}
    mail_location = maildir:~/Maildir
    passdb {
      driver = static
      args = password=${PASSWORD}
    }
    userdb {
      driver = static
      args = uid=${id("-u", user)} gid=${id("-g", user)} home=${dir}/mail/%u
    }
    service anvil {
      chroot =
      unix_listener anvil-auth-penalty {
        mode = 0
      }
    }
    service imap-login {
      chroot =
      inet_listener imap {
        port = ${port}
      }
      inet_listener imaps {
        port = ${tlsPort}
      }
    }
  `;
  writeFileSync(join(dir, "dovecot.conf"), config);
  const stop = await serve("dovecot", ["-F", "-c", join(dir, "dovecot.conf")], port);

  return {
    port,
    tlsPort,
    cert,
    /** Does something as the account's own mail program. */
    async as(name, work) {
      const auth = { user: name, pass: PASSWORD };
      const client = new ImapFlow({ host: "127.0.0.1", port, secure: false, doSTARTTLS: false, auth, logger: false });
      await client.connect();
      return work(client).finally(() => client.logout());
    },
    async stop() {
      await stop();
      rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
