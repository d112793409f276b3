// Each message is a file to open or a request about it, and gets one reply, in order.
import init, { answer, open } from "./worker.js";

let queue = init();

self.onmessage = ({ data }) => {
  queue = queue
    .then(async () => (data instanceof Blob ? open(new Uint8Array(await data.arrayBuffer())) : answer(data)))
    .then(
      (reply) => self.postMessage(reply),
      // Running out of memory, or a library's panic, traps the wasm. The page then starts anew.
      (error) => self.postMessage({ crash: String(error) }),
    );
};
