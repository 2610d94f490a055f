// What the simulator takes from the product.

import { booksHandler } from "../../functions/background/books.ts";
import { dispatcherHandler } from "../../functions/background/dispatch.ts";
import { moneyHandler } from "../../functions/background/money.ts";
import { httpHandler } from "../../functions/http/api.ts";
import { opsHandler } from "../../functions/ops/handler.ts";
import { partnerApi } from "../../functions/partner/api.ts";
import { playerApi } from "../../functions/player/api.ts";
import { publicApi } from "../../functions/public.ts";

export const HANDLERS = {
  public: (ports) => httpHandler(ports, publicApi),
  player: (ports) => httpHandler(ports, playerApi),
  partner: (ports) => httpHandler(ports, partnerApi),
  sweeper: dispatcherHandler,
  money: moneyHandler,
  books: booksHandler,
  ops: opsHandler,
};
export { Unavailable } from "../../functions/failures.ts";
export { hashing } from "../../functions/keys/hashing.ts";
export { Ledger } from "../../infra/local/wallet/ledger.ts";
export { loadGames } from "../../shared/contract/game-file.ts";
export { BATCH_SIZE, DELIVERY } from "../../shared/contract/jobs.ts";
export { routeKey } from "../../shared/contract/routes/route.ts";
export { ROUTES } from "../../shared/contract/routes.ts";
export { timeoutSeconds } from "../../shared/contract/settings.ts";
export { beaconDueAt, beaconRoundFor, QUICKNET } from "../../shared/fairness/beacon.ts";
export { evidenceIn } from "../../shared/fairness/verify/evidence.ts";
export { verifyOpeningLocks } from "../../shared/fairness/verify/verify.ts";
