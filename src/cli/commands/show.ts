import { type FlecheckDocument, namesOf, pickTrace, tracesOf } from '../../documents/document.js';
import { readAnyDocument } from '../../documents/read-document.js';
import { isOfRecipe, pickRecipeTrace } from '../../documents/recipe-document.js';
import type { RecipeDocument } from '../../documents/recipe-schema.js';
import { renderTraceText, storyOf } from '../../ensemble/wording/story-of.js';
import { type ReportStyle, renderReport } from '../../features/check/text/report-text.js';
import { renderDiff } from '../../features/diff/text/diff-text.js';
import { renderRecipeHtml, renderRecipeText } from '../../features/recipe/recipe-text.js';
import { renderHtml } from '../../features/show/document-page.js';
import { traceToItf } from '../../features/show/itf.js';
import { recipeStory } from '../../recipes/story.js';
import { MERMAID_MAX_CHARACTERS, storyMermaid } from '../../render/mermaid.js';
import type { Story } from '../../render/story.js';
import { writeWhole } from '../../text/files.js';
import { InputError } from '../../text/input-error.js';
import { defineCommand, EXIT } from '../command.js';
import { withFile } from '../file-list.js';
import { JSON_FLAG, outFileFlag, single, singleWord, VERBOSE_FLAG, valued } from '../flags.js';
import { outFile } from '../out.js';
import { jsonText, print, warn } from '../output.js';

const FORMATS = ['text', 'html', 'mermaid', 'itf', 'scenario'] as const;

export default defineCommand({
  flags: (yargs) =>
    withFile(yargs, 'file', 'A trace, a report or a diff as JSON')
      .option('format', valued(`What to write: ${FORMATS.join(', ')}`, FORMATS[0]))
      .option(
        'trace',
        valued(
          "Show only this trace of a report (a property's name) or a diff (left, right, left/NAME, mixed/NAME)",
        ),
      )
      .option('out', outFileFlag('the result'))
      .option('verbose', VERBOSE_FLAG)
      .option('json', JSON_FLAG),

  async run({ file, json, verbose, ...flags }) {
    const format = singleWord('format', flags.format, FORMATS);
    if (json && flags.format !== undefined) throw new InputError('give --format or --json, not both');
    const trace = single('trace', flags.trace);
    const out = await outFile(flags.out, [file]);
    const whole = await readAnyDocument(file);
    const document = trace === undefined ? whole : picked(whole, file, trace);
    // `hasColors` honours NO_COLOR and TERM=dumb.
    const color = out === undefined && process.stdout.isTTY && process.stdout.hasColors();
    const text = json ? jsonText(document) : await render(document, format, file, { color, verbose });
    if (out) await writeWhole(out, text);
    else print(text);
    return EXIT.ok;
  },
});

type Format = (typeof FORMATS)[number];

function picked(document: FlecheckDocument | RecipeDocument, file: string, name: string) {
  return isOfRecipe(document) ? pickRecipeTrace(document, file, name) : pickTrace(document, file, name).trace;
}

async function render(
  document: FlecheckDocument | RecipeDocument,
  format: Format,
  file: string,
  style: ReportStyle,
): Promise<string> {
  if (isOfRecipe(document)) return renderRecipe(document, format, file, style);
  if (format === 'html') return renderHtml(document);
  if (format === 'text' && document.format === 'flecheck-report') return renderReport(document, style);
  if (format === 'text' && document.format === 'flecheck-diff') return renderDiff(document, 'text');

  const { name, trace } = pickTrace(document, file);
  const others = tracesOf(document).filter((held) => held.name !== name);
  if (others.length > 0) warn(`this is the trace ${name}; --trace picks another: ${namesOf(others)}`);
  switch (format) {
    case 'text':
      return renderTraceText(trace, { color: style.color });
    case 'itf':
      return jsonText(traceToItf(trace));
    case 'scenario':
      // Only this format needs the scenario language, which is slow to load.
      return (await import('../../features/scenario/trace-to-scenario.js')).traceToScenario(trace);
    case 'mermaid':
      return mermaidOf(storyOf(trace));
  }
}

function renderRecipe(document: RecipeDocument, format: Format, file: string, style: ReportStyle): string {
  if (format === 'text') return renderRecipeText(document, style);
  if (format === 'html') return renderRecipeHtml(document);
  if (format === 'mermaid') return mermaidOf(recipeStory(pickRecipeTrace(document, file)));
  throw new InputError(`--format: ${file} is about a recipe, which can be shown as text, html or mermaid`);
}

function mermaidOf(story: Story): string {
  const diagram = storyMermaid(story);
  if (diagram.length > MERMAID_MAX_CHARACTERS)
    warn(`Mermaid refuses more than ${MERMAID_MAX_CHARACTERS} characters by default; try --format html`);
  return diagram;
}
