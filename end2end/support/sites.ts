import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import { type AddressInfo, createServer as createSocketServer, type Server } from "node:net";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";

type Content = string | Buffer | undefined;

async function listen(server: Server): Promise<string> {
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** Starts a web server, and gives its URL. With no content it answers 403. */
export async function site(answer: (request: IncomingMessage, body: string) => Content | Promise<Content>): Promise<string> {
  const server = createServer(async (request, response) => {
    const content = await answer(request, await text(request));
    response.writeHead(content === undefined ? 403 : 200, { connection: "close" }).end(content);
  });
  return `http://${await listen(server)}`;
}

/** Starts a mail server that adds each message to a list, and gives its URL. */
export async function mailServer(messages: string[]): Promise<string> {
  const server = createSocketServer((socket) => {
    let message: string | undefined;
    const take = (line: string): void => {
      if (message === undefined) {
        message = line === "DATA" ? "" : undefined;
        socket.write(line === "DATA" ? "354 Go on\r\n" : "250 OK\r\n");
      } else if (line === ".") {
        messages.push(message);
        message = undefined;
        socket.write("250 OK\r\n");
      } else {
        message += `${line}\n`;
      }
    };
    createInterface({ input: socket, crlfDelay: Infinity }).on("line", take).on("error", () => socket.destroy());
    socket.write("220 Ready\r\n");
  });
  return `smtp://${await listen(server)}`;
}
