// How every AWS client is set up.
import type { DynamoDBClientConfig } from "@aws-sdk/client-dynamodb";
import { fromEnv } from "@aws-sdk/credential-provider-env";
import { ConfiguredRetryStrategy } from "@smithy/core/retry";

export const ATTEMPTS = 3;
const FIRST_WAIT_MS = 50;

export const CLIENT = {
  maxAttempts: ATTEMPTS,
  cacheMiddleware: true,
  // Named here they are kept. The default provider would read the environment again several times a call.
  credentials: fromEnv(),
  // For each of these that is left out, a cold start would search for an AWS config file, which Lambda does not have.
  defaultsMode: "standard" as const,
  retryMode: "standard",
  useDualstackEndpoint: false,
  useFipsEndpoint: false,
  authSchemePreference: [],
  userAgentAppId: "fairshoe",
  defaultUserAgentProvider: async () => [],
  // The SDK's own timeouts outlast a request. Three tries of these fit in one, with time left to answer 503.
  // The socket's timeout starts only once it has connected, so connecting needs its own.
  requestHandler: { connectionTimeout: 3000, socketTimeout: 3000 },
};

/** The AWS SDK's own waits up to a second after a throttled call, which is all the grace that a shared bet has. */
export function shortBackoff(): DynamoDBClientConfig["retryStrategy"] {
  return new ConfiguredRetryStrategy(ATTEMPTS, (attempt) => Math.random() * FIRST_WAIT_MS * 2 ** (attempt - 1));
}
