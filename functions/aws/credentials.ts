// The build puts this in place of the AWS SDK's chain of credential providers. Lambda passes a function's
// credentials in its environment, and the rest of the chain is a fifth of a bundle.
export { fromEnv as defaultProvider } from "@aws-sdk/credential-provider-env";
