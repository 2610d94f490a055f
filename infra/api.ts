import { Duration, Fn, RemovalPolicy, Stack, Validations } from "aws-cdk-lib";
import { AccessLogFormat } from "aws-cdk-lib/aws-apigateway";
import {
  type CfnStage,
  CorsHttpMethod,
  type DomainName,
  HttpApi,
  HttpMethod,
  type HttpRoute,
  HttpStage,
  LogGroupLogDestination,
} from "aws-cdk-lib/aws-apigatewayv2";
import { HttpLambdaIntegration } from "aws-cdk-lib/aws-apigatewayv2-integrations";
import type { Distribution } from "aws-cdk-lib/aws-cloudfront";
import type { Metric } from "aws-cdk-lib/aws-cloudwatch";
import { FilterPattern, LogGroup } from "aws-cdk-lib/aws-logs";
import { Construct } from "constructs";
import { CORS, type Route, routeKey } from "../shared/contract/routes/route.ts";
import { ROUTES } from "../shared/contract/routes.ts";
import { METRIC_NAMESPACE } from "../shared/contract/settings.ts";
import { addCloudFront } from "./cloudfront.ts";
import { addGatewayDomain } from "./domain.ts";
import type { Functions } from "./functions.ts";
import type { Options, Throttle } from "./props.ts";

/** Nothing that a caller wrote: no header, path or query string, and so no token. */
const ACCESS_LOG = {
  requestId: "$context.requestId",
  time: "$context.requestTimeEpoch",
  ip: "$context.identity.sourceIp",
  route: "$context.routeKey",
  status: "$context.status",
  ms: "$context.responseLatency",
  bytes: "$context.responseLength",
  lambdaStatus: "$context.integration.integrationStatus",
  functionRequestId: "$context.integration.requestId",
  error: "$context.integrationErrorMessage",
};

/** Anyone may open a demo table, and each one costs writes. */
const DEMO_THROTTLE: Throttle = { rate: 5, burst: 20 };

export class Api extends Construct {
  readonly http: HttpApi;
  /** The gateway's own custom domain. With CloudFront, the distribution has the name instead. */
  readonly domain: DomainName | undefined;
  readonly distribution: Distribution | undefined;
  /** With no slash at its end. */
  readonly url: string;
  readonly accessLogs: LogGroup;
  /** Requests that the gateway itself refused with 429. */
  readonly throttled: Metric;

  constructor(scope: Construct, id: string, functions: Functions, options: Options) {
    super(scope, id);
    const { stackName, stackId } = Stack.of(this);
    const { maxAgeSeconds, allowMethods, ...cors } = CORS;
    this.http = new HttpApi(this, "Http", {
      apiName: stackName,
      createDefaultStage: false,
      corsPreflight: {
        ...cors,
        allowMethods: allowMethods.map((method) => CorsHttpMethod[method as Route["method"]]),
        maxAge: Duration.seconds(maxAgeSeconds),
      },
    });
    Validations.of(this.http).acknowledge({
      id: "AwsSolutions-APIG4",
      reason:
        "A route is public, or its function checks the bearer token. An authorizer would add a call to each round.",
    });
    const { cloudFront, domain } = options;
    if (cloudFront) {
      const { distribution, host } = addCloudFront(this, this.http, functions, cloudFront, domain);
      this.distribution = distribution;
      this.url = `https://${host}`;
    } else {
      this.domain = domain && addGatewayDomain(this, domain);
      this.url = domain ? `https://${domain.name}` : this.http.apiEndpoint;
    }
    this.accessLogs = new LogGroup(this, "VendedAccessLogs", {
      // Any other group must be named in a policy of the account that holds only 5,120 characters.
      // The group outlives the stack, so its name has the stack's unique id.
      logGroupName: `/aws/vendedlogs/${stackName}/${Fn.select(2, Fn.split("/", stackId))}`,
      retention: options.logRetentionDays,
      removalPolicy: RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE,
    });

    const routes = this.addRoutes(functions, options);
    const stage = new HttpStage(this, "Stage", {
      httpApi: this.http,
      autoDeploy: true,
      domainMapping: this.domain && { domainName: this.domain },
      throttle: { rateLimit: options.throttle.rate, burstLimit: options.throttle.burst },
      accessLogSettings: {
        destination: new LogGroupLogDestination(this.accessLogs),
        format: AccessLogFormat.custom(JSON.stringify(ACCESS_LOG)),
      },
    });
    (stage.node.defaultChild as CfnStage).routeSettings = routeSettings(options);
    // API Gateway refuses settings for a route that does not exist yet.
    stage.node.addDependency(...routes);

    // HTTP APIs have no metric for throttling, only one for all of 4xx. A 429 of our own has a function's request id.
    this.throttled = this.accessLogs
      .addMetricFilter("Throttled", {
        filterPattern: FilterPattern.literal('{ $.status = "429" && $.functionRequestId = "-" }'),
        metricNamespace: `${METRIC_NAMESPACE}/${stackName}`,
        metricName: "ThrottledRequests",
      })
      .metric({ statistic: "Sum" });
  }

  private addRoutes(functions: Functions, { demo }: Options): HttpRoute[] {
    const integrations = new Map<string, HttpLambdaIntegration>();
    return Object.values(ROUTES).flatMap(({ method, path, servedBy }) => {
      // With demos off, `public` answers 404 in their place, since a route that has had settings must never go.
      const name = servedBy === "demo" && !demo ? "public" : servedBy;
      const integration =
        integrations.get(name) ??
        new HttpLambdaIntegration(name, functions.named(name), { scopePermissionToRoute: false });
      integrations.set(name, integration);
      return this.http.addRoutes({ path, methods: [HttpMethod[method]], integration });
    });
  }
}

/**
 * API Gateway keeps a route's settings when a template drops them, and refuses to update a stage that has settings
 * for a missing route. So every route is always there, and always has its limits spelt out.
 */
function routeSettings({ throttle, routeThrottles }: Options): Record<string, unknown> {
  const throttles: Record<string, Throttle | undefined> = { createDemoSession: DEMO_THROTTLE, ...routeThrottles };
  return Object.fromEntries(
    Object.entries(ROUTES).map(([name, route]) => {
      const { rate, burst } = throttles[name] ?? throttle;
      return [routeKey(route), { ThrottlingRateLimit: rate, ThrottlingBurstLimit: burst }];
    }),
  );
}
