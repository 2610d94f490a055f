import { Annotations, CfnOutput, Stack, type StackProps } from "aws-cdk-lib";
import type { Construct } from "constructs";
import { InputError } from "../shared/input-error.ts";
import { Fairshoe } from "./fairshoe.ts";
import { type FairshoeProps, Props } from "./props.ts";
import { isFirstDeploy } from "./protection.ts";

export type FairshoeStackProps = StackProps & FairshoeProps;

const STACK_PROPS: string[] = [
  "analyticsReporting",
  "crossRegionReferences",
  "description",
  "env",
  "notificationArns",
  "permissionsBoundary",
  "propertyInjectors",
  "stackName",
  "suppressTemplateIndentation",
  "synthesizer",
  "tags",
  "terminationProtection",
] satisfies (keyof StackProps)[];

/** A stack that holds one deployment, and outputs what ops need to find its parts. */
export class FairshoeStack extends Stack {
  readonly fairshoe: Fairshoe;

  constructor(scope: Construct, id: string, props: FairshoeStackProps = {}) {
    super(scope, id, props);
    this.terminationProtection = props.terminationProtection ?? true;
    // CDK ignores a prop that it does not know. Only a subclass has a reason to pass one, which may be its own.
    for (const name of Object.keys(props).filter((name) => !(name in Props.shape || STACK_PROPS.includes(name)))) {
      const unknown = `${name}: Unknown prop. Besides CDK's own, FairshoeStack takes ${Object.keys(Props.shape).join(", ")}.`;
      if (new.target === FairshoeStack) throw new InputError(`${this.node.path}: ${unknown}`);
      Annotations.of(this).addWarningV2(`fairshoe:unknown-prop:${name}`, unknown);
    }
    const own = Object.fromEntries(Object.entries(props).filter(([name]) => name in Props.shape));
    this.fairshoe = new Fairshoe(this, "Fairshoe", own);
    // Only now, so that a first deployment is held to what a protected stack needs.
    if (isFirstDeploy(this)) this.terminationProtection = false;

    const { api, storage, functions, alarms } = this.fairshoe;
    const outputs = {
      Url: api.url,
      DomainTarget: api.distribution?.distributionDomainName ?? api.domain?.regionalDomainName,
      ApiId: api.http.apiId,
      TableName: storage.table.tableName,
      SecretArn: storage.secretArn,
      FunctionLogs: functions.logs.logGroupName,
      AccessLogs: api.accessLogs.logGroupName,
      AlarmTopic: alarms.topic.topicArn,
    };
    for (const [name, value] of Object.entries(outputs)) if (value) new CfnOutput(this, name, { value });
  }
}
