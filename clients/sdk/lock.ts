// For a worker that makes sealed bets' locks. It has the timelock and nothing else of the client.
export { lockTo } from "../../shared/fairness/timelock.ts";
