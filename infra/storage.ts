import { Annotations, RemovalPolicy, Validations } from "aws-cdk-lib";
import { AttributeType, BillingMode, type ITable, Table } from "aws-cdk-lib/aws-dynamodb";
import { PolicyStatement } from "aws-cdk-lib/aws-iam";
import { CfnResourcePolicy, CfnSecret } from "aws-cdk-lib/aws-secretsmanager";
import { Construct } from "constructs";
import type { FunctionName } from "../shared/contract/settings.ts";
import { FIRST_KEY_FIELD } from "../shared/contract/settings.ts";
import { STORE_SCHEMA } from "../shared/contract/storage.ts";
import type { Options } from "./props.ts";
import { isFirstDeploy } from "./protection.ts";
import { STORE_ACCESS } from "./store-access.ts";

/** What outlives the stack. Renaming a construct here makes CloudFormation replace it with an empty one. */
export class Storage extends Construct {
  /** The table that the functions use: the stack's own, or a restored one. */
  readonly table: ITable;
  readonly secretArn: string;

  constructor(scope: Construct, id: string, { restoredTable }: Options) {
    super(scope, id);
    // The old table leaves the stack, retained. Were it kept, dropping the prop would put its stale shoes back in play.
    this.table = restoredTable ? Table.fromTableName(this, "RestoredTable", restoredTable) : this.addTable();
    this.secretArn = this.addSecret().ref;
  }

  /** All that a function may do to the table and the secret. */
  accessFor(name: FunctionName): PolicyStatement[] {
    const items = Object.entries(STORE_ACCESS[name]).map(
      ([action, kinds]) =>
        new PolicyStatement({
          actions: [`dynamodb:${action}`],
          resources: [this.table.tableArn],
          conditions: { "ForAllValues:StringLike": { "dynamodb:LeadingKeys": kinds.map((kind) => `${kind}#*`) } },
        }),
    );
    if (name === "public") return items;
    // For the time of its creation, which tells a table from a backup restored under its name.
    const actions = ["dynamodb:DescribeTable", ...(name === "migrate" ? ["dynamodb:Scan"] : [])];
    items.push(new PolicyStatement({ actions, resources: [this.table.tableArn] }));
    if (name === "sweeper" || name === "books") return items;
    const secret = new PolicyStatement({
      actions: ["secretsmanager:GetSecretValue", ...(name === "ops" ? ["secretsmanager:PutSecretValue"] : [])],
      resources: [this.secretArn],
    });
    return [...items, secret];
  }

  private addTable(): Table {
    const first = isFirstDeploy(this);
    if (first) {
      const warning = "The stack and its table are not protected from deletion until you deploy without firstDeploy.";
      Annotations.of(this).addWarningV2("fairshoe:first-deploy", warning);
    }
    return new Table(this, "Table", {
      partitionKey: { name: STORE_SCHEMA.partitionKey, type: AttributeType.STRING },
      sortKey: { name: STORE_SCHEMA.sortKey, type: AttributeType.STRING },
      timeToLiveAttribute: STORE_SCHEMA.timeToLive,
      billingMode: BillingMode.PAY_PER_REQUEST,
      pointInTimeRecoverySpecification: { pointInTimeRecoveryEnabled: true },
      deletionProtection: !first,
      // A rollback that tried to delete a protected table would itself fail.
      removalPolicy: first ? RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE : RemovalPolicy.RETAIN,
    });
  }

  private addSecret(): CfnSecret {
    // Any change to generateSecretString overwrites the keys. The raw resource has no CDK default that could change it.
    const secret = new CfnSecret(this, "Secret", {
      description: "Fairshoe's keys. Without them no live shoe can be dealt or revealed.",
      generateSecretString: {
        secretStringTemplate: "{}",
        generateStringKey: FIRST_KEY_FIELD,
        passwordLength: 64,
        excludePunctuation: true,
      },
    });
    // Secrets Manager has no switch for deletion protection.
    const protection = new CfnResourcePolicy(this, "SecretProtection", {
      secretId: secret.ref,
      resourcePolicy: {
        Version: "2012-10-17",
        Statement: [{ Effect: "Deny", Principal: { AWS: "*" }, Action: "secretsmanager:DeleteSecret", Resource: "*" }],
      },
    });
    for (const resource of [secret, protection]) resource.applyRemovalPolicy(RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE);
    Validations.of(secret).acknowledge({
      id: "AwsSolutions-SMG4",
      reason: "Live shoes and old receipts need the old keys, so `fairshoe keys rotate` adds a key and replaces none.",
    });
    return secret;
  }
}
