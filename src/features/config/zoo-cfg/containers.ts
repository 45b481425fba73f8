// The servers that a manifest runs, each with the settings that its image would give it.
import { type Container, MAX_CONTAINERS } from '../manifests/container.js';
import { ID_KEYS, IMAGES, LIST_KEYS, SHAPING_VARIABLES, settingsOfVariables } from './images.js';
import { readConfigText } from './read-config-text.js';
import { parseSettings, type Setting, type Settings } from './settings.js';
import { quoted, refusal, type Warning, warningAt } from './warning.js';

export interface ContainerSettings {
  readonly container: Container;
  /** The id is among them as `serverId`, if the manifest settles it. */
  readonly settings: Settings;
  readonly warnings: Warning[];
}

export function isManifest(text: string): boolean {
  if (/^\s*\{/.test(text)) return /"(services|kind)"\s*:/.test(text);
  return /^\ufeff?((services|apiVersion|kind)[ \t]*|[ \t]+(environment|env_file)):/m.test(text);
}

/** An environment file may be a script's, or saved on Windows. */
export function parseVariables(text: string, file: string, warnings: Warning[]): Settings {
  return parseSettings(text.replace(/^\ufeff/, '').replace(/^[ \t]*export[ \t]+/gm, ''), file, warnings);
}

export async function readContainers(text: string, file: string): Promise<ContainerSettings[]> {
  // The YAML library is loaded only here, since every command with --config passes through this file.
  const { readManifest } = await import('../manifests/read-manifest.js');
  const servers: ContainerSettings[] = [];
  for (const listed of readManifest(text, file, isServer)) {
    const container = await withEnvironmentFiles(listed);
    if (isServer(container)) servers.push(settingsOf(container, file));
    if (servers.length > MAX_CONTAINERS)
      throw refusal({ file }, `its servers are past the limit of ${MAX_CONTAINERS}`);
  }
  if (servers.length > 0) return servers;
  const cause = `no service or pod in it sets ${LIST_KEYS.join(' or ')}; if a script writes the list, give a running server's zoo.cfg`;
  throw refusal({ file }, cause);
}

/** Another service's file may well be missing here, and that is no reason to refuse. */
async function withEnvironmentFiles(container: Container): Promise<Container> {
  const variables: Setting[] = [];
  for (const path of container.environmentFiles) {
    try {
      variables.push(...parseVariables(await readConfigText(path === '-' ? './-' : path), path, []).values());
    } catch (error) {
      if (isServer(container)) throw error;
    }
  }
  return { ...container, variables: [...variables, ...container.variables] };
}

function imageName({ image }: Container): string {
  return image.replace(/@.*|:[^/]*$/gs, '');
}

/** A client may have ZOOKEEPER_SERVERS too, with one port for each, or run a command in ZooKeeper's image. */
function isServer(container: Container): boolean {
  const { variables, hidden, isScripted } = container;
  const keys = [...variables.map(({ key }) => key), ...hidden.keys()];
  if (keys.some((key) => ID_KEYS.includes(key))) return true;
  if (variables.some(({ key, value }) => LIST_KEYS.includes(key) && /:\d+:\d/.test(value))) return true;
  return (
    /(^|[/-])zookeeper$/.test(imageName(container)) &&
    (!isScripted || keys.some((key) => LIST_KEYS.includes(key)))
  );
}

function settingsOf(container: Container, file: string): ContainerSettings {
  const { name, line, hidden, mounts } = container;
  const place = { file, line };
  const image = IMAGES.find(({ names }) => names.test(imageName(container)));
  const isScripted = container.isScripted || mounts.some((path) => path.endsWith('/myid'));
  const variables = new Map(container.variables.map((variable) => [variable.key, variable]));
  const warnings: Warning[] = [];
  for (const key of image && !isScripted ? [...LIST_KEYS, ...ID_KEYS] : []) {
    const variable = variables.get(key);
    if (!image || !variable || key === image.list || key === image.id) continue;
    const meant = LIST_KEYS.includes(key) ? image.list : image.id;
    warnings.push(warningAt(variable, 'ignored-line', `${image.title} ignores ${key}, and reads ${meant}`));
    variables.delete(key);
  }

  const list = image && !isScripted && variables.get(image.list);
  if (list && list.value.trim() !== '' && list.value.includes('=') !== image.entry.includes('='))
    throw refusal(list, `${image.title} takes each entry of ${list.key} as ${image.entry}`);

  const mounted = mounts.find((path) => /(\/zoo\.cfg|^\/conf\/?|\/zookeeper\/conf\/?)$/.test(path));
  if (mounted && !isScripted)
    throw refusal(
      place,
      `${name} mounts ${quoted(mounted)}, and a zoo.cfg there overrides its variables: give that file`,
    );
  const hasList = LIST_KEYS.some((key) => variables.has(key));
  const unknown = [...SHAPING_VARIABLES, ...(hasList ? [] : ['*'])].find(
    (key) => hidden.has(key) && !variables.has(key),
  );
  if (unknown)
    throw refusal(
      place,
      `${unknown === '*' ? 'the list of servers' : unknown} of ${name} is not known, as ${hidden.get(unknown)}`,
    );
  if (isScripted && !hasList)
    throw refusal(
      place,
      `${name} has no list of servers, and its own script may write one: give a running server's zoo.cfg`,
    );

  const settings = new Map(settingsOfVariables(variables, warnings));
  const mayBeSet = isScripted || [...ID_KEYS, '*'].some((key) => hidden.has(key));
  const usual = mayBeSet || image?.usualId === undefined ? undefined : { ...place, value: image.usualId };
  const written = ID_KEYS.map((key) => variables.get(key)).find(Boolean);
  // Where all pods share one value, a script is there to replace it.
  const id = isScripted && (container.workload?.replicas ?? 1) > 1 ? undefined : (written ?? usual);
  if (id) settings.set('serverId', { ...id, key: 'serverId' });
  else if (hasList && !mayBeSet)
    warnings.push(warningAt(place, 'myid', `${name} sets no id, in ${image?.id ?? ID_KEYS.join(' or ')}`));
  return { container, settings, warnings };
}
