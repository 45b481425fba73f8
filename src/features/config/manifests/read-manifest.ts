import { composeContainers } from './compose.js';
import type { Container } from './container.js';
import { podContainers } from './kubernetes.js';
import { parseYaml } from './yaml-value.js';

/** The containers of a Compose file or of Kubernetes resources, in YAML or JSON, that may be servers. */
export function readManifest(
  text: string,
  file: string,
  isServer: (container: Container) => boolean,
): Container[] {
  const documents = parseYaml(text, file);
  if (documents.some((document) => document.at('kind').text)) return podContainers(documents, isServer);
  return documents
    .flatMap(composeContainers)
    .filter((container) => container.environmentFiles.length > 0 || isServer(container));
}
