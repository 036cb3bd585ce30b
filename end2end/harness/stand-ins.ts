import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo, Server } from "node:net";
import { buffer, text } from "node:stream/consumers";
import { expect } from "@playwright/test";
import PostalMime, { type Email } from "postal-mime";
import { SMTPServer } from "smtp-server";
import { Webhook } from "standardwebhooks";

export const SMTP_LOGIN = { user: "desk", password: "an smtp password" };
export const WEBHOOK_SECRET = `whsec_${Buffer.alloc(32, "webhook").toString("base64")}`;

async function listen(server: Server): Promise<number> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return (server.address() as AddressInfo).port;
}

/** A real SMTP server on loopback, which wants a login and keeps what it is given. */
export class Mailbox {
  port = 0;
  private readonly mails: { to: string[]; mail: Email }[] = [];
  private readonly smtp = new SMTPServer({
    disabledCommands: ["STARTTLS"],
    disableReverseLookup: true,
    closeTimeout: 1,
    onAuth: ({ username, password }, _, answer) => {
      if (username === SMTP_LOGIN.user && password === SMTP_LOGIN.password) answer(null, { user: username });
      else answer(new Error("wrong login"));
    },
    onData: (stream, { envelope }, answer) => {
      const to = envelope.rcptTo.map(({ address }) => address);
      void buffer(stream).then(async (raw) => {
        this.mails.push({ to, mail: await PostalMime.parse(raw) });
        answer();
      });
    },
  });

  async start(): Promise<void> {
    this.port = await listen(this.smtp.server);
  }

  for(address: string): Email[] {
    return this.mails.filter(({ to }) => to.includes(address)).map(({ mail }) => mail);
  }

  /** Waits for the first mail to this address whose text matches. */
  async expect(address: string, words: RegExp): Promise<Email> {
    const find = () => this.for(address).find((mail) => words.test(mail.text ?? ""));
    await expect.poll(find, { message: `a mail to ${address} with ${String(words)}`, timeout: 100_000 }).toBeDefined();
    return find()!;
  }

  [Symbol.dispose](): void {
    this.smtp.close();
  }
}

/** The shop's own web site, which also receives the webhook. As `localhost` it is another site than the desk's 127.0.0.1. */
export class Site {
  origin = "";
  /** What the home page holds. */
  widgetTag = "";
  /** What `/token` answers. */
  token = "";
  /** The calls whose signature the specification's own library accepts. */
  readonly calls: unknown[] = [];
  private readonly server = createServer((request, response) => void this.answer(request, response));

  async start(): Promise<void> {
    this.origin = `http://localhost:${await listen(this.server)}`;
  }

  private async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (request.url === "/hook") {
      this.calls.push(new Webhook(WEBHOOK_SECRET).verify(await text(request), request.headers as Record<string, string>));
    }
    const head = `<!doctype html><html lang="en"><meta name="viewport" content="width=device-width"><title>Tea shop</title>`;
    response.setHeader("content-type", "text/html; charset=utf-8");
    response.end(request.url === "/token" ? this.token : `${head}<main><h1>Tea shop</h1></main>${this.widgetTag}`);
  }

  [Symbol.dispose](): void {
    this.server.close().closeAllConnections();
  }
}
