import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { promisify } from "node:util";
import { text } from "./files";
import type { Server } from "./server";

export const python = resolve(import.meta.dirname, "../../target/python/bin/python");

/** OpenSSH's client, with a new key of its own. */
export class OpenSsh {
  readonly publicKey: string;
  private readonly key: string;

  constructor(
    private readonly server: Server,
    private readonly user: string,
    kind = "ed25519",
  ) {
    this.key = `${server.write(text(user))}.key`;
    this.publicKey = `${this.key}.pub`;
    execFileSync("ssh-keygen", ["-q", "-t", kind, "-N", "", "-f", this.key]);
  }

  private start(commands: string[], ...more: string[]) {
    const options = ["IdentitiesOnly=yes", "StrictHostKeyChecking=accept-new", `UserKnownHostsFile=${this.key}.hosts`];
    const settings = ["-F", "none", "-b", "-", "-i", this.key, "-P", this.server.sftpPort, ...more];
    const all = [...settings, ...options.flatMap((own) => ["-o", own]), `${this.user}@127.0.0.1`];
    const client = spawn("sftp", all, { detached: true });
    client.stdin.end(commands.join("\n"));
    return client;
  }

  /** Runs commands in one connection, and gives all that the client prints. */
  async run(...commands: string[]): Promise<string> {
    const client = this.start(commands);
    let printed = "";
    [client.stdout, client.stderr].forEach((own) => own.on("data", (chunk) => (printed += chunk)));
    await once(client, "close");
    return printed;
  }

  /** Starts a slow upload, and kills the client in the middle of it. */
  async putAndDie(path: string): Promise<void> {
    const client = this.start([`put ${path}`], "-l", "1000");
    await once(client.stdout, "data");
    await new Promise((wake) => setTimeout(wake, 1500));
    process.kill(-Number(client.pid), "SIGKILL");
    await once(client, "close");
  }
}

/** Takes the user, the password and the file's path. */
export async function paramiko(server: Server, ...settings: string[]): Promise<void> {
  await promisify(execFile)(python, [resolve(import.meta.dirname, "put.py"), server.sftpPort, ...settings]);
}
