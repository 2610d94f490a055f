import { Token } from "aws-cdk-lib";
import * as z from "zod/mini";
import { between, matching } from "../shared/contract/fields.ts";
import type { GameFile } from "../shared/contract/game-file.ts";
import { ROUTES, type RouteName } from "../shared/contract/routes.ts";
import { DEFAULT_IDLE_SECONDS, DEFAULT_TOKEN_SECONDS } from "../shared/contract/settings.ts";

/** The periods that CloudWatch Logs offers. */
const RETENTION_DAYS = [
  1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365, 400, 545, 731, 1096, 1827, 2192, 2557, 2922, 3288, 3653,
];

/** An app may pass a value that is known only at deployment, such as the ARN of a certificate that it makes. */
const matchingOnceKnown = (pattern: RegExp, expected: string): z.ZodMiniString<string> =>
  z.string().check(z.refine((text) => Token.isUnresolved(text) || pattern.test(text), `Expected ${expected}`));

const HostName = matching(/^([a-z0-9-]+\.)+[a-z][a-z0-9-]+$/, "a lower-case host name such as play.example.com");
const Domain = z
  .strictObject({
    name: HostName,
    certificateArn: matchingOnceKnown(/^arn:[\w-]+:acm:[\w-]+:\d{12}:certificate\/\S+$/, "an ACM certificate's ARN"),
    hostedZone: z.optional(
      z.strictObject({ id: matchingOnceKnown(/^Z[A-Z0-9]+$/, "a Route 53 zone id"), name: HostName }),
    ),
  })
  .check(
    z.refine(
      ({ name, hostedZone }) => !hostedZone || `.${name}`.endsWith(`.${hostedZone.name}`),
      "Expected a name inside its hosted zone",
    ),
  );

/** How CloudFormation names a stack's own table. Under that name its data would not be frozen. */
const OWN_TABLE = /StorageTable[0-9A-F]{8}-[0-9A-Z]+$/;
const RestoredTable = matching(/^[\w.-]{3,255}$/, "the name of a DynamoDB table, not its ARN").check(
  z.refine((name) => !OWN_TABLE.test(name), "Expected a table restored under a new name, not one that a stack made"),
);

const CloudFront = z.strictObject({
  webAclArn: matchingOnceKnown(
    /^arn:[\w-]+:wafv2:us-east-1:\d{12}:global\/webacl\/\S+$/,
    "the ARN of a web ACL made for CloudFront, in us-east-1",
  ),
  /** Lets callers use the gateway's own address too, while they move to the public one. */
  keepGatewayOpen: z._default(z.boolean(), false),
});

const Vpc = z.strictObject({
  subnetIds: z.array(matchingOnceKnown(/^subnet-[\da-f]+$/, "a subnet's id")).check(z.minLength(1), z.maxLength(16)),
  securityGroupIds: z
    .array(matchingOnceKnown(/^sg-[\da-f]+$/, "a security group's id"))
    .check(z.minLength(1), z.maxLength(5)),
});

const Throttle = z.strictObject({ rate: between(1, 1_000_000), burst: between(1, 1_000_000) });
export type Throttle = z.infer<typeof Throttle>;

export const Props = z.strictObject({
  /** Serves `POST /v1/demo-sessions`, which gives anyone a play-money table. */
  demo: z._default(z.boolean(), false),
  /** Your own games: the path of a game file, or its contents. */
  games: z.optional(z.custom<string | GameFile>()),
  /** A custom domain. With `hostedZone`, the stack also makes its DNS record. */
  domain: z.optional(Domain),
  /** Puts CloudFront and your AWS WAF rules in front of the API, and closes the gateway's own address. */
  cloudFront: z.optional(CloudFront),
  /** Private subnets of your own for the functions, whose NAT gateway gives wallet calls a fixed address. */
  runInVpc: z.optional(Vpc),
  /** Requests a second that each route takes, from all callers together. The default fits every region's quota. */
  throttle: z._default(Throttle, { rate: 1000, burst: 1000 }),
  /** Other limits for single routes, by their OpenAPI operation id. */
  routeThrottles: z._default(z.partialRecord(z.enum(Object.keys(ROUTES) as RouteName[]), Throttle), {}),
  memoryMb: z._default(between(256, 10_240), 512),
  /** How long a player's token lasts. */
  tokenSeconds: z._default(between(60, 86_400), DEFAULT_TOKEN_SECONDS),
  /** How long a session may go unused before it is closed. */
  idleSeconds: z._default(between(60, 604_800), DEFAULT_IDLE_SECONDS),
  logRetentionDays: z._default(z.literal(RETENTION_DAYS), 90),
  /** Addresses to subscribe to the alarm topic. */
  alarmEmails: z._default(z.array(z.email()), []),
  /** Says that you subscribe to the alarm topic yourself, so that a protected stack needs no `alarmEmails`. */
  alarmsSubscribedElsewhere: z._default(z.boolean(), false),
  /** The p99 of the API's latency above which the `latency` alarm fires. */
  latencyAlarmMs: z._default(between(10, 30_000), 2000),
  /** A DynamoDB table restored from a backup, to use in place of the stack's own. Read docs/runbook.md first. */
  restoredTable: z.optional(RestoredTable),
});

export type FairshoeProps = z.input<typeof Props>;
/** Props that have been checked, with their defaults filled in. */
export type Options = z.output<typeof Props>;
