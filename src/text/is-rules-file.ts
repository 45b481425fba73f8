/** Whether loading these rules would run a user's code. */
export function isRulesFile(name: string): boolean {
  return /\.[cm]?[jt]s$/i.test(name);
}
