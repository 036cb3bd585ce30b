import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { DatabaseSync, type SQLInputValue } from "node:sqlite";

export const repository = path.resolve(import.meta.dirname, "../..");
/** Tests click far faster than people, and all from one address. */
const NO_RATE_LIMITS = { CARTWISE_MESSAGES_PER_MINUTE: "0", CARTWISE_REQUESTS_PER_MINUTE: "0" };
export const binary = process.env.CARTWISE_BIN ?? path.join(repository, "target/release/cartwise");

export type Command = "demo" | "serve";

export interface Refund {
  id: string;
  order_id: string;
  amount_minor: number;
  status: string;
}

/** A fresh shop, by default the demo, in a temporary folder, and the real binary serving it. */
export class Shop {
  readonly dir = mkdtempSync(path.join(tmpdir(), "cartwise-"));
  /** What the server has written to standard error. */
  log = "";
  private address = "127.0.0.1:0";
  private server?: ChildProcess;

  constructor(initOptions = ["--demo"]) {
    this.run(["init", ...initOptions, "--models", "small"]);
    // These tests are not about speed, and a busy machine must not pass for a stalled Ollama.
    const settings = path.join(this.dir, "cartwise.toml");
    writeFileSync(settings, readFileSync(settings, "utf8").replace(/^timeout_seconds = \d+/m, "timeout_seconds = 300"));
  }

  get url(): string {
    return `http://${this.address}`;
  }

  /** Runs a command on this shop, and gives its standard output. */
  run(args: string[], input = ""): string {
    const options = { input, encoding: "utf8", stdio: "pipe", maxBuffer: Infinity } as const;
    return execFileSync(binary, [...args, "--shop", this.dir], options);
  }

  refunds(): Refund[] {
    return JSON.parse(this.run(["refunds", "list", "--json"])) as Refund[];
  }

  /** For what no command shows or sets. */
  sql(statement: string, ...values: SQLInputValue[]) {
    using database = new DatabaseSync(path.join(this.dir, "cartwise.db"), { timeout: 10_000 });
    return database.prepare(statement).all(...values);
  }

  /** The first start takes a free port, and later ones take the same. */
  async start(command: Command = "demo", env: NodeJS.ProcessEnv = {}): Promise<void> {
    const server = spawn(binary, [command, "--shop", this.dir, "--listen", this.address], {
      env: { ...process.env, ...NO_RATE_LIMITS, ...env },
    });
    this.server = server;
    server.stderr.on("data", (text) => (this.log += String(text)));
    this.address = await new Promise((resolve, reject) => {
      let printed = "";
      server.stdout.on("data", (text) => {
        printed += String(text);
        const address = /http:\/\/(127\.0\.0\.1:\d+)\s/.exec(printed)?.[1];
        if (address) resolve(address);
      });
      server.on("error", reject);
      server.on("close", () => reject(new Error(`cartwise ${command} ended before it served:\n${this.log}`)));
    });
  }

  /** Gives the exit code, which is null after SIGKILL. */
  async kill(signal: NodeJS.Signals = "SIGKILL"): Promise<number | null> {
    const server = this.server;
    if (server?.exitCode === null && server.signalCode === null && server.kill(signal)) await once(server, "exit");
    return server?.exitCode ?? null;
  }

  async remove(): Promise<void> {
    await this.kill();
    rmSync(this.dir, { recursive: true, force: true });
  }
}
