import { dirname, isAbsolute, join } from 'node:path';
import { type Container, isWanted, type Variable } from './container.js';
import type { YamlValue } from './yaml-value.js';

const RESOLVE = 'give the output of docker compose config';

/** The first format of Compose has its services at the top, and an excerpt may be one service's body. */
export function composeContainers(document: YamlValue): Container[] {
  if (document.at('environment').exists) return [containerOf('service', document)];
  const services = document.at('services').exists ? document.at('services') : document;
  return services.keys.flatMap((name) => (name.startsWith('x-') ? [] : containerOf(name, services.at(name))));
}

function containerOf(name: string, service: YamlValue): Container {
  const hidden = new Map<string, string>();
  if (service.at('extends').exists) hidden.set('*', `it extends another service: ${RESOLVE}`);
  const variables = variablesIn(service.at('environment')).flatMap(({ value, ...variable }) => {
    const text = value === undefined ? undefined : withDefaults(value);
    if (text !== undefined && !/^\$\{?\w+([:?][^}]*)?\}?$/.test(text)) return { ...variable, value: text };
    hidden.set(variable.key, `it comes from the shell: ${RESOLVE}`);
    return [];
  });
  const files = service.at('env_file');
  const paths = [files, ...files.items].flatMap(
    (item) => item.text ?? (item.at('required').text === 'false' ? [] : (item.at('path').text ?? [])),
  );
  const mounts = ['volumes', 'configs'].flatMap((key) => service.at(key).items);
  return {
    name,
    hostNames: service.at('network_mode').exists ? undefined : [name, ...otherNamesOf(service)],
    line: service.line,
    image: withDefaults(service.at('image').text ?? ''),
    variables,
    hidden,
    environmentFiles: paths.map((path) => (isAbsolute(path) ? path : join(dirname(service.file), path))),
    mounts: mounts.flatMap(
      (mount) =>
        mount.at('target').text ?? mount.text?.split(':').findLast((part) => part.startsWith('/')) ?? [],
    ),
    isScripted: ['command', 'entrypoint'].some(
      (key) => service.at(key).exists && service.at(key).text !== 'null',
    ),
  };
}

function otherNamesOf(service: YamlValue): string[] {
  const networks = service.at('networks');
  const aliases = networks.keys.flatMap((network) => networks.at(network, 'aliases').items);
  return [service.at('hostname'), service.at('container_name'), ...aliases].flatMap(({ text }) => text ?? []);
}

/** A map, or a list of `KEY=VALUE`. A key that is listed with no value takes it from the shell. */
function variablesIn(environment: YamlValue): (Omit<Variable, 'value'> & { value?: string })[] {
  const entries = [
    ...environment.keys.map((key) => ({ key, value: environment.at(key).text, at: environment.at(key) })),
    ...environment.items.map((item) => {
      const [, key = '', value] = /^([^=]*)(?:=(.*))?$/s.exec(item.text ?? '') ?? [];
      return { key, value, at: item };
    }),
  ];
  return entries.flatMap(({ key, value, at }) =>
    isWanted(key) ? { file: at.file, line: at.line, key, value } : [],
  );
}

/** The shell's variables are not known here, so `${NAME:-default}` is its default. */
function withDefaults(text: string): string {
  return text.replace(/\$\{\w+:?-([^${}]*)\}/g, '$1');
}
