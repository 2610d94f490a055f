import { Duration, Fn, Stack, Validations } from "aws-cdk-lib";
import type { HttpApi } from "aws-cdk-lib/aws-apigatewayv2";
import {
  AllowedMethods,
  CachePolicy,
  Distribution,
  OriginRequestCookieBehavior,
  OriginRequestHeaderBehavior,
  OriginRequestPolicy,
  OriginRequestQueryStringBehavior,
  ViewerProtocolPolicy,
} from "aws-cdk-lib/aws-cloudfront";
import { HttpOrigin } from "aws-cdk-lib/aws-cloudfront-origins";
import { CloudFrontTarget } from "aws-cdk-lib/aws-route53-targets";
import { Secret } from "aws-cdk-lib/aws-secretsmanager";
import type { Construct } from "constructs";
import { CLOUDFRONT_HEADER, type CloudFrontSettings, ENV } from "../shared/contract/settings.ts";
import { addRecord, certificateOf } from "./domain.ts";
import type { Functions } from "./functions.ts";
import type { Options } from "./props.ts";

/** CloudFront keeps these for 10 s by default, and would give one caller's error to the next. */
const CACHED_ERRORS = [404, 414, 500, 501, 502, 503, 504];

const NAG_EXCEPTIONS = {
  "AwsSolutions-CFR1": "Which countries may play is for the operator's web ACL to say.",
  "AwsSolutions-CFR3": "CloudFront's log would hold paths and query strings, which the API's own log leaves out.",
  "AwsSolutions-CFR4":
    "Without a domain, CloudFront's own certificate fixes the least TLS version. With one it is 1.2.",
};

/** An HTTP API can have neither a web ACL nor a resource policy. So CloudFront takes the ACL, and proves itself by a secret. */
export function addCloudFront(
  scope: Construct,
  http: HttpApi,
  functions: Functions,
  { webAclArn, keepGatewayOpen }: NonNullable<Options["cloudFront"]>,
  domain: Options["domain"],
): { distribution: Distribution; host: string } {
  const stored = new Secret(scope, "CloudFrontSecret", {
    description: "Shows Fairshoe's functions that a request came through CloudFront.",
    generateSecretString: { excludePunctuation: true },
  });
  Validations.of(stored).acknowledge({
    id: "AwsSolutions-SMG4",
    reason: "CloudFront and the functions get their copies at deployment, so a rotation would reach neither.",
  });
  const secret = stored.secretValue.unsafeUnwrap();

  const originRequestPolicy = new OriginRequestPolicy(scope, "CloudFrontRequests", {
    // These names are shared by all regions of an account.
    originRequestPolicyName: `${Stack.of(scope).stackName}-${Stack.of(scope).region}`,
    // This forwards Authorization, and adds CloudFront-Viewer-Address.
    headerBehavior: OriginRequestHeaderBehavior.denyList("host"),
    queryStringBehavior: OriginRequestQueryStringBehavior.all(),
    // Where cookies are forwarded, CloudFront does not support If-None-Match, and a poll would lose its 304.
    cookieBehavior: OriginRequestCookieBehavior.none(),
  });
  const distribution = new Distribution(scope, "CloudFront", {
    comment: Stack.of(scope).stackName,
    webAclId: webAclArn,
    // The gateway has only IPv4, so those are the addresses that partners have on their lists.
    enableIpv6: false,
    domainNames: domain && [domain.name],
    certificate: domain && certificateOf(scope, domain),
    defaultBehavior: {
      origin: new HttpOrigin(Fn.parseDomainName(http.apiEndpoint), { customHeaders: { [CLOUDFRONT_HEADER]: secret } }),
      allowedMethods: AllowedMethods.ALLOW_ALL,
      viewerProtocolPolicy: ViewerProtocolPolicy.HTTPS_ONLY,
      cachePolicy: CachePolicy.CACHING_DISABLED,
      originRequestPolicy,
    },
    errorResponses: CACHED_ERRORS.map((httpStatus) => ({ httpStatus, ttl: Duration.seconds(0) })),
  });
  for (const [id, reason] of Object.entries(NAG_EXCEPTIONS)) Validations.of(distribution).acknowledge({ id, reason });
  if (domain) addRecord(scope, domain, new CloudFrontTarget(distribution));

  const host = domain?.name ?? distribution.distributionDomainName;
  const settings = JSON.stringify({ host, secret, keepGatewayOpen } satisfies CloudFrontSettings);
  for (const lambda of functions.withRoutes()) {
    lambda.addEnvironment(ENV.cloudFront, settings);
    // The gateway must not close before the other way in is open.
    lambda.node.addDependency(distribution);
  }
  return { distribution, host };
}
