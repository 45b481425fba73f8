import { type Container, isWanted, MAX_CONTAINERS, type Variable } from './container.js';
import type { YamlValue } from './yaml-value.js';

const POD_INDEX = "metadata.labels['apps.kubernetes.io/pod-index']";
const MAX_VALUE = 2 ** 16;

interface Pod {
  readonly name: string;
  readonly workload?: Container['workload'];
  /** What the downward API would give for each `fieldPath`. */
  readonly fields: ReadonlyMap<string, string | undefined>;
}

/** The containers of every pod that the resources would run, of those that `isServer` picks. */
export function podContainers(
  documents: readonly YamlValue[],
  isServer: (container: Container) => boolean,
): Container[] {
  const resources = documents.flatMap((document) => [document, ...document.at('items').items]);
  const ofKind = (...kinds: string[]): YamlValue[] =>
    resources.filter((one) => kinds.includes(one.at('kind').text ?? ''));
  const configMaps = new Map(
    ofKind('ConfigMap').map((map) => [map.at('metadata', 'name').text, map.at('data')]),
  );
  const workloads = ofKind('StatefulSet', 'Deployment');
  // `kubectl get all` lists the pods beside the workload that made them.
  const pods = ofKind('Pod').filter(
    (pod) => workloads.length === 0 || !pod.at('metadata', 'ownerReferences').exists,
  );
  return [...workloads, ...pods].flatMap((resource) => {
    const spec = pods.includes(resource) ? resource.at('spec') : resource.at('spec', 'template', 'spec');
    const inPod = (container: YamlValue, pod: Pod): Container => ({
      ...environmentOf(container, pod, configMaps),
      name: pod.name,
      line: container.line,
      image: container.at('image').text ?? '',
      environmentFiles: [],
      mounts: container.at('volumeMounts').items.flatMap((mount) => mount.at('mountPath').text ?? []),
      isScripted: [container.at('command'), container.at('args'), spec.at('initContainers')].some(
        ({ items }) => items.length > 0,
      ),
      workload: pod.workload,
    });
    // A sidecar may share the server's variables, so a pod has one server at most.
    const server = spec
      .at('containers')
      .items.find((container) => isServer(inPod(container, { name: '', fields: new Map() })));
    if (!server) return [];
    if (resource.at('spec', 'replicas').text === '0' && workloads.length === 1)
      throw resource.at('spec', 'replicas').refusal('with 0 replicas, no server runs');
    return podsOf(resource).map((pod) => inPod(server, pod));
  });
}

function podsOf(resource: YamlValue): Pod[] {
  const name = resource.at('metadata', 'name').text ?? 'pod';
  const count = (value: YamlValue, usual: number): number => {
    if (!value.exists) return usual;
    if (/^\d{1,9}$/.test(value.text ?? '')) return Number(value.text);
    throw value.refusal('a whole number belongs here');
  };
  const replicas = count(resource.at('spec', 'replicas'), 1);
  if (replicas > MAX_CONTAINERS)
    throw resource
      .at('spec', 'replicas')
      .refusal(`${replicas} replicas are past the limit of ${MAX_CONTAINERS}`);
  const start = count(resource.at('spec', 'ordinals', 'start'), 0);
  const isStateful = resource.at('kind').text === 'StatefulSet';
  return Array.from({ length: replicas }, (_, at) => {
    const pod = isStateful || replicas > 1 ? `${name}-${start + at}` : name;
    const fields = new Map([
      ['metadata.name', pod],
      ['metadata.namespace', resource.at('metadata', 'namespace').text ?? 'default'],
      [POD_INDEX, isStateful ? `${start + at}` : undefined],
    ]);
    return { name: pod, workload: { name, replicas }, fields };
  });
}

function environmentOf(
  container: YamlValue,
  { fields }: Pod,
  configMaps: ReadonlyMap<string | undefined, YamlValue>,
): Pick<Container, 'variables' | 'hidden'> {
  const values = new Map<string, { value: string; at: YamlValue }>();
  const hidden = new Map<string, string>();
  for (const source of container.at('envFrom').items) {
    const data = configMaps.get(source.at('configMapRef', 'name').text);
    if (!data)
      hidden.set('*', 'its envFrom names a ConfigMap or a Secret that cannot be read from this input');
    for (const key of data?.keys ?? []) {
      const at = data?.at(key) ?? source;
      values.set(`${source.at('prefix').text ?? ''}${key}`, { value: at.text ?? '', at });
    }
  }
  for (const entry of container.at('env').items) {
    const key = entry.at('name').text ?? '';
    const [from, reference] = [entry.at('valueFrom'), entry.at('valueFrom', 'configMapKeyRef')];
    const mapped = configMaps.get(reference.at('name').text)?.at(reference.at('key').text ?? '');
    const value = from.exists
      ? (mapped?.text ?? fields.get(from.at('fieldRef', 'fieldPath').text ?? ''))
      : expanded(entry.at('value'), values);
    if (value === undefined) {
      values.delete(key);
      hidden.set(key, 'its valueFrom cannot be read from this input');
    } else values.set(key, { value, at: mapped ?? entry.at('value') });
  }
  const variables = [...values].flatMap(([key, { value, at }]): Variable[] =>
    isWanted(key) ? [{ file: at.file, line: at.line, key, value }] : [],
  );
  return { variables, hidden };
}

/** Kubernetes replaces `$(NAME)` with an earlier variable, so a few lines can ask for any length. */
function expanded(written: YamlValue, earlier: ReadonlyMap<string, { value: string }>): string {
  let added = 0;
  return (written.text ?? '').replace(/\$\((\w+)\)/g, (whole, name) => {
    const value = earlier.get(name)?.value ?? whole;
    added += value.length;
    if (added > MAX_VALUE)
      throw written.refusal(`this value expands past the limit of ${MAX_VALUE} characters`);
    return value;
  });
}
