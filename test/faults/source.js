// What the simulator takes from the product.

import { booksHandler } from "../../functions/books/worker.ts";
import { opsHandler } from "../../functions/ops-api.ts";
import { partnerApi } from "../../functions/partner-api.ts";
import { playerApi } from "../../functions/player-api.ts";
import { publicApi } from "../../functions/public-api.ts";
import { httpHandler } from "../../functions/runtime/http.ts";
import { sweeperHandler } from "../../functions/sweeper.ts";
import { moneyHandler } from "../../functions/wallet/worker.ts";

export const HANDLERS = {
  public: (ports) => httpHandler(ports, publicApi),
  player: (ports) => httpHandler(ports, playerApi),
  partner: (ports) => httpHandler(ports, partnerApi),
  sweeper: sweeperHandler,
  money: moneyHandler,
  books: booksHandler,
  ops: opsHandler,
};
export { hashing } from "../../functions/keys/keyring.ts";
export { Unavailable } from "../../functions/runtime/failures.ts";
export { Ledger } from "../../infra/local/wallet/ledger.ts";
export { loadGames } from "../../shared/contract/game-file.ts";
export { BATCH_SIZE, DELIVERY } from "../../shared/contract/jobs.ts";
export { routeKey } from "../../shared/contract/routes/route.ts";
export { ROUTES } from "../../shared/contract/routes.ts";
export { timeoutSeconds } from "../../shared/contract/settings.ts";
export { beaconDueAt, beaconRoundFor, QUICKNET } from "../../shared/fairness/beacon.ts";
export { evidenceIn } from "../../shared/fairness/verify/evidence.ts";
export { verifyOpeningLocks } from "../../shared/fairness/verify/verify.ts";
