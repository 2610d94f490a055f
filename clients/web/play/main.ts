import { openTable, type PageOptions, savedAcceptances, savedFailures } from "../../sdk/index.ts";
import { speak } from "../parts/language.ts";
import { note } from "../parts/note.ts";
import { connectHost } from "./host.ts";
import { type Link, namesTable, readLink, renewLink } from "./link.ts";
import { lastDemo, showCutLink, showFailure, showLobby, showWaiting } from "./lobby.ts";
import { lockInWorker } from "./lock.ts";
import { openRoom } from "./room.ts";
import { TABLE_OPTIONS } from "./seat.ts";
import { isFinal } from "./state/errors.ts";

/** What the house owes, or what it was caught at. A service that does not answer cannot keep it from the player. */
function savedProof(link: Link): object | undefined {
  try {
    return savedAcceptances(link)[0] ?? savedFailures(link)[0];
  } catch {
    return undefined;
  }
}

async function sitDown(link: Link): Promise<void> {
  const { name, access } = link;
  // An expired link cannot fetch these, and needs the way back to the lobby most.
  const options = note<PageOptions>("sessionStorage", `${name}/options`);
  showWaiting();
  try {
    const table = await openTable(link, { ...TABLE_OPTIONS, makeLock: lockInWorker });
    const page = table.view.page ?? {};
    options.write(page);
    if (access === "demo") lastDemo.write({ fragment: location.hash, expiresAt: table.view.expiresAt });
    await speak(page.language);
    await openRoom(table, link);
  } catch (error) {
    const page = options.read() ?? {};
    if (isFinal(error) && lastDemo.read()?.fragment === location.hash) lastDemo.write(undefined);
    await speak(page.language);
    showFailure(error, { access, page }, savedProof(link));
    // The link may only have expired, which a new token mends.
    connectHost(page, { setToken: (token) => renewLink(link, token) && location.reload() });
  }
}

async function enter(): Promise<void> {
  await speak();
  if (!namesTable(location.hash)) return showLobby().catch((error) => showFailure(error, { access: "demo", page: {} }));
  const link = readLink(location.href);
  return link ? sitDown(link) : showCutLink();
}

// A partner hands over a renewed token, or another table, by changing the frame's address.
// Back gives only `popstate` if the language in the address has changed too.
for (const type of ["hashchange", "popstate"]) addEventListener(type, () => location.reload());
void enter();
