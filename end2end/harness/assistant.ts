import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema, type ElicitResult } from "@modelcontextprotocol/sdk/types.js";
import { binary, type Refund, type Shop } from "./shop";

export const TRANSPORTS = ["stdio", "http"] as const;
type Transport = (typeof TRANSPORTS)[number];

interface RefundOutcome {
  outcome: string;
  refund: Refund | null;
  link: string | null;
}

function transportTo(shop: Shop, transport: Transport, customer: string) {
  if (transport === "stdio") {
    // With every log line on, so that one on standard output would be noticed.
    const env = { ...(process.env as Record<string, string>), CARTWISE_LOG: "debug" };
    return new StdioClientTransport({ command: binary, args: ["mcp", "--as", customer, "--shop", shop.dir], env, stderr: "ignore" });
  }
  const key = shop.run(["keys", "create", "assistant", "--scope", "mcp", "--customer", customer]).trim();
  return new StreamableHTTPClientTransport(new URL("/mcp", shop.url), { requestInit: { headers: { Authorization: `Bearer ${key}` } } });
}

/** A customer's assistant, on the official MCP client. */
export class Assistant implements AsyncDisposable {
  /** What the customer was asked in forms. */
  readonly questions: string[] = [];
  readonly protocolErrors: string[] = [];

  private constructor(readonly client: Client) {}

  /** The customer fills forms in with `answers`, in turn. Without them, the client has no elicitation. */
  static async connect(shop: Shop, transport: Transport, customer: string, answers?: ElicitResult[]): Promise<Assistant> {
    const client = new Client({ name: "end2end", version: "1" }, { capabilities: answers ? { elicitation: { form: {} } } : {} });
    const assistant = new Assistant(client);
    client.onerror = (error) => assistant.protocolErrors.push(error.message);
    if (answers) {
      client.setRequestHandler(ElicitRequestSchema, ({ params }) => answers[assistant.questions.push(params.message) - 1]);
    }
    await client.connect(transportTo(shop, transport, customer));
    // From now on the client holds each result to its tool's output schema.
    await client.listTools();
    return assistant;
  }

  call(name: string, args: Record<string, unknown>) {
    return this.client.callTool({ name, arguments: args }, undefined, { timeout: 150_000 });
  }

  async askForRefund(order: string): Promise<RefundOutcome> {
    return (await this.call("propose_refund", { order_id: order, reason: "damaged" })).structuredContent as RefundOutcome;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.client.close();
  }
}
