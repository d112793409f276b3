import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import pg from "pg";
import type { File } from "./files";

const target = process.env.CARGO_TARGET_DIR ?? resolve(import.meta.dirname, "../../target");
const binary = process.env.SHEETLOOM ?? join(target, "debug/sheetloom");

/** The real binary, on a private Postgres of its own. */
export class Server {
  url = "http://127.0.0.1:0";
  /** The link that makes the first administrator. */
  firstLink = "";
  sftpPort = "";
  /** All that it has logged. */
  printed = "";
  private databaseUrl = "";
  private process?: ChildProcess;
  private readonly folder = mkdtempSync(join(tmpdir(), "sheetloom-"));
  private readonly files = mkdtempSync(join(tmpdir(), "sheetloom-files-"));
  readonly env: NodeJS.ProcessEnv = {
    ...process.env,
    DATABASE_URL: undefined,
    SHEETLOOM_DATA_DIR: this.folder,
    SHEETLOOM_ALLOW_HOSTS: "127.0.0.1",
  };

  /** One more server on the same database. */
  beside(): Server {
    const other = new Server();
    other.env.DATABASE_URL = this.databaseUrl;
    return other;
  }

  async start(...settings: string[]): Promise<void> {
    const child = spawn(binary, ["serve", "--listen", this.url.replace("http://", ""), ...settings], { env: this.env });
    this.process = child;
    this.printed = "";
    await new Promise<void>((ready, fail) => {
      const read = (chunk: Buffer): void => {
        const printed = (this.printed += chunk.toString());
        const database = this.env.DATABASE_URL ?? /database is at (\S+)\n/.exec(printed)?.[1];
        const address = /Sheetloom is at (\S+)\n/.exec(printed);
        if (database && address) {
          [this.databaseUrl, this.url] = [database, address[1]];
          this.firstLink = /first administrator: (\S+)\n/.exec(printed)?.[1] ?? "";
          this.sftpPort = /SFTP is at \S+:(\d+),/.exec(printed)?.[1] ?? "";
          ready();
        }
      };
      child.stdout.on("data", read);
      child.stderr.on("data", read);
      child.on("error", fail).on("exit", () => fail(new Error(this.printed)));
    });
  }

  async stop(signal: NodeJS.Signals = "SIGTERM"): Promise<void> {
    if (this.process?.kill(signal)) {
      await once(this.process, "exit");
    }
    this.process = undefined;
  }

  async remove(signal?: NodeJS.Signals): Promise<void> {
    await this.stop(signal);
    [this.folder, this.files].forEach((folder) => rmSync(folder, { recursive: true, force: true }));
  }

  /** What a command prints. */
  run(...args: string[]): string {
    return execFileSync(binary, args, { env: this.env, encoding: "utf8", stdio: "pipe" });
  }

  /** Loads a file by the commands: with the loader that is worked out, as `change` rewrites it. */
  load(file: File, code: string, change = (yaml: string): string => yaml): void {
    const [path, loader] = [this.write(file), join(this.files, `${code}.yaml`)];
    writeFileSync(loader, change(this.run("detect", path, "--code", code)));
    this.run("load", path, "--loader", loader);
  }

  /** Saves a file where commands can read it, and gives its path. */
  write(file: File): string {
    const path = join(this.files, file.name);
    writeFileSync(path, file.content);
    return path;
  }

  async connect(): Promise<pg.Client> {
    const client = new pg.Client(this.databaseUrl);
    await client.connect();
    return client;
  }

  async rows(sql: string): Promise<Record<string, unknown>[]> {
    const client = await this.connect();
    try {
      return (await client.query(sql)).rows;
    } finally {
      await client.end();
    }
  }
}
