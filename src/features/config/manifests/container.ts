export const MAX_CONTAINERS = 100;

export interface Variable {
  readonly file: string;
  readonly line?: number;
  readonly key: string;
  readonly value: string;
}

/** A service of a Compose file, or one container of a pod. It need not be ZooKeeper's. */
export interface Container {
  /** That of the service or the pod. */
  readonly name: string;
  /** Only for a service with a network interface of its own: the names by which the others reach it. */
  readonly hostNames?: readonly string[];
  readonly line: number;
  readonly image: string;
  /** A later one overrides an earlier one of the same key. */
  readonly variables: readonly Variable[];
  /** Why each of these keys has a value that the manifest does not show. `*` stands for any key that is not set. */
  readonly hidden: ReadonlyMap<string, string>;
  /** Files of more variables, which `variables` override. */
  readonly environmentFiles: readonly string[];
  /** The paths inside the container at which something is mounted. */
  readonly mounts: readonly string[];
  /** A command or an init container of the user's runs first, and may set the id. */
  readonly isScripted: boolean;
  /** The name of its StatefulSet or Deployment, and how many pods that has. */
  readonly workload?: { readonly name: string; readonly replicas: number };
}

/** Every image of ZooKeeper begins the names of its variables so. */
export function isWanted(key: string): boolean {
  return /^ZOO(KEEPER)?_/.test(key);
}
