// The API as clients meet it. Every answer that a function gives is kept for the auditor, even if it is then lost.
import { LOST } from "./network.js";

const MOST_TRIES = 400;

export function gateway({ product, clock, chance, net, lambda }) {
  const answers = [];

  async function serve(name, request) {
    const route = product.ROUTES[name];
    const { path, query, body, token } = request;
    const arrivedAt = clock.now;
    const reply = await lambda.invoke(route.servedBy, {
      routeKey: product.routeKey(route),
      headers: { authorization: `Bearer ${token}` },
      pathParameters: path && Object.fromEntries(Object.entries(path).map(([key, value]) => [key, String(value)])),
      queryStringParameters: query && JSON.parse(JSON.stringify(query)),
      body: body && JSON.stringify(body),
      requestContext: { requestId: "r", domainName: "api.invalid", timeEpoch: arrivedAt, http: route },
    });
    if (!reply) return LOST;
    const answer = { status: reply.statusCode, body: JSON.parse(reply.body) };
    answers.push({
      name,
      request,
      ...answer,
      text: reply.body,
      retryAfter: reply.headers["retry-after"],
      arrivedAt,
      ms: clock.now - arrivedAt,
      tick: clock.tick,
    });
    return answer;
  }

  /** Repeats the call until it gets an answer that is final, as the docs tell every caller to. */
  async function insist(what, attempt, isFinal) {
    for (let tries = 0; tries < MOST_TRIES; tries++) {
      const answer = await net.carry(attempt, [2, 30]);
      if (answer && answer !== LOST && isFinal(answer)) return answer;
      await clock.sleep(chance.between(0, Math.min(100 * 2 ** tries, 5000)));
    }
    throw new Error(`liveness: ${what} got no final answer in ${MOST_TRIES} tries`);
  }

  return {
    answers,
    once: serve,
    call: (name, request = {}) =>
      insist(
        name,
        () => serve(name, request),
        ({ status }) => status < 500 && status !== 202 && status !== 429,
      ),
    ops: (event) =>
      insist(
        event.command,
        () => lambda.invoke("ops", event),
        ({ refusal }) => refusal?.code !== "unavailable",
      ),
  };
}
