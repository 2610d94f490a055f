// What the search takes from the product: the public SDK and verifier, and for the house the plain copies in answers.
export { InputError, openTable } from "../../clients/sdk/index.ts";
export { verifyAsync } from "../../clients/sdk/verify.ts";
export * as answers from "../../shared/contract/build-answers.ts";
export { ERRORS } from "../../shared/contract/errors.ts";
export { QUICKNET } from "../../shared/fairness/beacon.ts";
