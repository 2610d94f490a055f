// Makes a sealed bet's lock away from the page, which the pairing would freeze for a tenth of a second or more.
import { lockTo } from "../../sdk/lock.ts";

addEventListener("message", async ({ data, ports: [reply] }: MessageEvent<Parameters<typeof lockTo>>) => {
  reply?.postMessage(await lockTo(...data).catch(() => undefined));
});
