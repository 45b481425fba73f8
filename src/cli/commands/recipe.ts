import { listIn } from '../../features/flags/values.js';
import { classpathOf } from '../../features/java/classpath.js';
import { playOptionsOf } from '../../features/live/live-run.js';
import { checkRecipe } from '../../features/recipe/check-recipe.js';
import { listRecipes, recipeListText } from '../../features/recipe/list-recipes.js';
import { playRecipeLive } from '../../features/recipe/live/play-live.js';
import { renderRecipeText } from '../../features/recipe/recipe-text.js';
import { InputError } from '../../text/input-error.js';
import { JOB_FLAGS } from '../check-flags.js';
import { defineCommand, EXIT, EXIT_OF } from '../command.js';
import { JSON_FLAG, outFolderFlag, singleNumber, singleWord, valued } from '../flags.js';
import { liveOptions, liveRun, withLiveFlags } from '../live-flags.js';
import { longRun } from '../long-run.js';
import { outFolder, writeDocuments } from '../out.js';
import { printAnswer } from '../output.js';

const FLAGS = {
  clients: valued('How many clients run the recipe', '3'),
  'connection-losses': valued('Up to K broken connections, among all the clients', '1'),
  expiries: valued('Up to K expired sessions', '1'),
  property: JOB_FLAGS.property,
  reductions: { ...JOB_FLAGS.reductions, describe: 'auto or none' },
  'max-seconds': JOB_FLAGS['max-seconds'],
  'max-states': JOB_FLAGS['max-states'],
  'max-memory': JOB_FLAGS['max-memory'],
  jar: valued('With --live: the ZooKeeper jar or folder on which a counterexample is played'),
  out: outFolderFlag('report.json and each trace'),
};

export default defineCommand({
  flags: (yargs) =>
    withLiveFlags(yargs)
      .positional('recipe', { type: 'string', describe: 'A name or a file. With none, the names are listed' })
      .options({ ...FLAGS, json: JSON_FLAG }),

  async run(flags) {
    const { recipe, json } = flags;
    if (recipe === undefined) {
      const stray = [...Object.keys(FLAGS), 'live', 'keep'].find((flag) => flag in flags);
      if (stray) throw new InputError(`--${stray} needs a recipe; \`flecheck recipe\` lists them`);
      const list = listRecipes();
      printAnswer(json, list, () => recipeListText(list));
      return EXIT.ok;
    }
    const number = (flag: keyof typeof FLAGS): number | undefined => singleNumber(flag, flags[flag]);
    const job = {
      clients: number('clients'),
      connectionLosses: number('connection-losses'),
      expiries: number('expiries'),
      properties: listIn('property', flags.property),
      reductions: singleWord('reductions', flags.reductions, ['auto', 'none']),
      maxSeconds: number('max-seconds'),
      maxStates: number('max-states'),
      maxMemory: number('max-memory'),
    };
    const live = liveOptions(flags);
    if (!live && flags.jar !== undefined) throw new InputError('--jar needs --live');
    // A wrong path should not cost the user a long search.
    if (live) await Promise.all([classpathOf(live.jar), playOptionsOf(live)]);
    const folder = await outFolder(flags.out);
    const searched = await longRun((options) => checkRecipe(recipe, job, options));
    const plays = live && searched.stoppedBy !== 'interrupt';
    const report =
      (plays && (await liveRun(live, (options) => playRecipeLive(searched, options)))) || searched;

    const traces = report.properties.map(({ name, trace }) => [`${name}.trace`, trace] as const);
    const out = await writeDocuments(folder, [['report', report], ...traces]);
    printAnswer(json, report, () => renderRecipeText(report, { out, color: process.stdout.hasColors?.() }));
    if (report.properties.some(({ fails }) => fails)) return EXIT_OF.failed;
    return report.complete ? EXIT_OF.passed : EXIT_OF.incomplete;
  },
});
