import { listRecipes } from '../../dist/src/index.js';
import { measure } from './measure.js';

const { recipes } = listRecipes();

function run(name, ...flags) {
  const { stdout, ...rest } = measure(['recipe', name, ...flags, '--max-seconds', '360', '--json']);
  const { properties, stats, complete } = JSON.parse(stdout);
  const broken = properties.filter(({ fails }) => fails).map((property) => property.name);
  return { ...rest, name, broken, passes: complete && broken.length === 0, states: stats.states };
}

const textOf = ({ seconds, peakMb, states }) =>
  `${seconds.toFixed(1)} s, ${Math.round(peakMb)} MB, ${states.toLocaleString('en')} states`;

function sound(name, flags, seconds, megabytes) {
  return {
    name: `Recipes: ${[name, ...flags].join(' ')}`,
    target: `passes in ${seconds} s${megabytes ? `, ${megabytes} MB` : ''}`,
    run() {
      const result = run(name, ...flags);
      const isSmall = !megabytes || result.peakMb < megabytes;
      return { result: textOf(result), met: result.passes && result.seconds < seconds && isSmall };
    },
  };
}

function faulty(name, form) {
  return {
    name: `Recipes: ${name}`,
    target: 'each found in 10 s',
    run() {
      const wanted = recipes.filter((recipe) => recipe.form === form);
      const results = wanted.map((recipe) => run(recipe.name));
      const found = results.filter(({ broken }, at) => broken.includes(wanted[at].breaks));
      const [slowest] = results.toSorted((a, b) => b.seconds - a.seconds);
      return {
        result: `${found.length} of ${wanted.length}; the slowest is ${slowest.name}, ${textOf(slowest)}`,
        met: found.length === wanted.length && slowest.seconds < 10,
      };
    },
  };
}

export default [
  ...recipes.filter(({ form }) => form === 'sound').map(({ name }) => sound(name, [], 10)),
  faulty('the naive forms', 'naive'),
  faulty('the reported bugs', 'reported'),
  sound('lock', ['--clients', '4'], 120, 2048),
];
