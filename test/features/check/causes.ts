/** By violated property, each cause with the bugs that it is put down to, or `new`. */
export function causesOf({ properties }) {
  const line = ({ name, known, bugs }) => `${name}: ${known ? bugs.join(', ') : 'new'}`;
  return Object.fromEntries(
    properties.flatMap(({ name, causes }) => (causes ? [[name, causes.map(line).sort()]] : [])),
  );
}
