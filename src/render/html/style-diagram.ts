import { LINE_HEIGHT, MILESTONE_HEIGHT } from './grid.js';

/** Shows one of the two layouts that each diagram within `scope` is drawn in. */
const layout = (scope: string, shown: string, hidden: string): string => `
${scope} .run { --lanes: var(--${shown}-lanes); min-width: var(--${shown}-least); }
${scope} .steps li[data-step] { height: var(--${shown}-height); }
${scope} .lanes span { left: var(--${shown}-x); }
${scope} .${shown} { display: block; }
${scope} .${hidden} { display: none; }`;

const narrow = (scope: string): string => `${layout(scope, 'narrow', 'wide')}
${scope} .lanes i, ${scope} .lanes small { display: none; }
${scope} .steps li b { width: 30px; padding: 0; }`;

export const DIAGRAM_STYLE = `
.symbols { position: absolute; width: 0; height: 0; }
.legend { display: flex; flex-wrap: wrap; gap: 2px 10px; margin: 10px 0 0 -6px; padding: 0; list-style: none; color: var(--faint); font-size: 12px; }
.legend li { display: flex; align-items: center; gap: 4px; }
.legend svg { width: 30px; height: 22px; }

.run { flex: 1; }
.run + .run { border-left: 1px solid var(--rule); }
.lanes { position: sticky; top: 0; z-index: 2; height: 32px; border-block: 1px solid var(--rule); background: var(--panel); font-weight: 600; line-height: 30px; white-space: nowrap; }
.lanes span { position: absolute; transform: translateX(-50%); }
.lanes span:has(small) { padding-top: 1px; line-height: 16px; text-align: center; }
.lanes small { display: block; overflow: hidden; text-overflow: ellipsis; color: var(--accent); font-size: 11px; line-height: 13px; }
.lanes i { font-style: normal; }
.lanes h2 { margin-left: var(--lanes); overflow: hidden; text-overflow: ellipsis; color: var(--accent); font-size: inherit; }
.steps { position: relative; padding-bottom: 24px; }
.steps ol { margin: 0; padding: 0; list-style: none; }
.steps li { display: flex; align-items: center; overflow: hidden; border-left: 4px solid transparent; cursor: pointer; }
.steps li b { position: absolute; white-space: nowrap; width: 42px; padding-right: 6px; text-align: right; color: var(--faint); font-size: 12px; font-weight: 400; }
.steps li p { min-width: 0; max-height: 100%; margin: 0 2px 0 calc(var(--lanes) - 4px); font-size: 12.5px; line-height: ${LINE_HEIGHT}px; }
.steps li:hover { background: var(--panel); }
.steps li.cycle { border-left: 4px double var(--odd); background: var(--odd-wash); }
.steps li.key p, .steps li.key b { color: var(--ink); -webkit-text-stroke: 0.5px; }
.steps li.key b::before { content: "▸"; color: var(--bad); }
.steps li[aria-current] { border-left: 4px solid var(--accent); background: var(--accent-wash); box-shadow: inset 0 1px var(--accent), inset 0 -1px var(--accent); }
.steps li.milestone { height: ${MILESTONE_HEIGHT}px; border-top: 1px dashed var(--wire); border-left: 0; background: var(--panel); cursor: auto; }
.steps li.milestone p { margin-left: var(--lanes); color: var(--faint); font-size: 11px; font-style: italic; }
.steps svg { position: absolute; top: 0; left: 0; overflow: visible; pointer-events: none; }

.life { stroke: var(--role); stroke-width: 1.25; }
.life.dotted { stroke-dasharray: 1.5 5; }
.life.medium { stroke-width: 3; }
.life.dashed { stroke-width: 3; stroke-dasharray: 9 3; }
.life.thick { stroke-width: 6; }
.steps text { font-size: 10.5px; paint-order: stroke; stroke: var(--paper); stroke-width: 3px; stroke-linejoin: round; }
.steps .tag { fill: var(--role); font-size: 11px; font-weight: 700; }
.steps .tag.dotted { fill: var(--faint); }

.mark { color: var(--ink); fill: var(--paper); stroke: currentColor; stroke-width: 1.5; }
.mark.crash, .mark.wipe, .mark.give-up, .mark.fault { color: var(--bad); }
.solid { fill: currentColor; }
.line { fill: none; }
.cross { stroke-width: 3.5; stroke-linecap: round; }

.arrow path { fill: none; stroke: var(--wire); stroke-width: 1.1; marker-end: url(#head-plain); }
.arrow.delivered:not(.quiet) path { stroke-width: 1.4; }
.arrow.delivered.quiet:not([aria-current]) path { stroke-opacity: 0.42; }
.arrow text { fill: var(--faint); }
.arrow:is(.again, .late, .stray) path { stroke: var(--odd); stroke-width: 1.5; marker-end: url(#head-odd); }
.arrow:is(.again, .late, .stray) text { fill: var(--odd); }
.arrow.again path { stroke-dasharray: 7 3; }
.arrow.late path { stroke-dasharray: 7 2 1.5 2; }
.arrow.stray path { stroke-dasharray: 1.5 2; }
.arrow.packet path { stroke: var(--teal); stroke-width: 2; marker-end: url(#head-packet); }
.arrow.packet text { fill: var(--teal); font-size: 9.5px; }
.arrow.dial path { stroke: var(--ink); stroke-width: 1.2; stroke-dasharray: 3 2; }
.arrow.cut path { stroke: var(--bad); stroke-width: 1.5; stroke-dasharray: 10 4; marker-end: url(#head-lost); }
.arrow.cut text { fill: var(--bad); }
.arrow.lost path { stroke: var(--bad); stroke-opacity: 0.6; stroke-dasharray: 2 3; marker-end: url(#head-lost); }
.steps .arrow[aria-current]:not(.lost, .cut) path { stroke: var(--accent); stroke-width: 2.2; marker-end: url(#head-current); }
.arrow[aria-current] text { fill: var(--accent); font-weight: 700; }
.head { fill: var(--wire); }
.head.current { fill: var(--accent); }
.head.odd { fill: var(--odd); }
.head.packet { fill: var(--teal); }
.head.lost { stroke: var(--bad); stroke-width: 1.6; }
.controls [data-key=s] { display: none; }
${layout('.player', 'wide', 'narrow')}
@media screen and (width < 900px) { ${narrow('.player')} }
@media screen and (width < 1240px) { ${narrow('.pair')} }
@media screen and (scripting: enabled) and (width < 740px) {
  .controls [data-key=s] { display: block; }
  .pair.shows-right :is(.run, .panel):first-child, .pair:not(.shows-right) :is(.run, .panel):last-child { display: none; }
}
`;
