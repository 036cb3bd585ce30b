import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

/** A network between a browser and the test's shop, which the test can cut and mend. */
export class Relay {
  private up = true;
  private readonly sockets = new Set<Socket>();
  private readonly server = createServer((browser) => {
    if (!this.up) return void browser.destroy();
    const shop = connect(this.shopPort, "127.0.0.1");
    for (const [from, to] of [[browser, shop], [shop, browser]]) {
      this.sockets.add(from);
      from.on("error", () => to.destroy()).pipe(to);
    }
  });

  private constructor(private readonly shopPort: number) {}

  static async to(shopUrl: string): Promise<Relay> {
    const relay = new Relay(Number(new URL(shopUrl).port));
    await once(relay.server.listen(0, "127.0.0.1"), "listening");
    return relay;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  cut(): void {
    this.up = false;
    for (const socket of this.sockets) socket.destroy();
  }

  mend(): void {
    this.up = true;
  }

  [Symbol.dispose](): void {
    this.cut();
    this.server.close();
  }
}
