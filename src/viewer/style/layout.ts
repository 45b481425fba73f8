export const LAYOUT_STYLE = `
.overview { max-width: 1040px; margin: auto; padding: 32px 24px 48px; }
.overview h1 { margin-bottom: 14px; font-size: 24px; }
.overview h2 { margin: 28px 0 8px; font-size: 16px; }
.overview ul { margin: 0; padding-left: 20px; }
table { width: 100%; margin-top: 14px; border-collapse: collapse; }
th, td { padding: 7px 18px 7px 0; border-bottom: 1px solid var(--rule); text-align: left; vertical-align: baseline; }
th[scope=col] { color: var(--faint); font-weight: 400; }
th[scope=row] { font-weight: 600; min-width: 18em; }
th mark { margin-left: 6px; font-size: 12px; white-space: nowrap; }
small { display: block; color: var(--faint); font-size: 12.5px; }

.player { display: grid; height: 100dvh; grid-template: auto minmax(0, 1fr) auto / minmax(0, 1fr); }
.player > header { grid-column: 1 / -1; display: flex; flex-wrap: wrap; align-items: center; gap: 6px 20px; padding: 9px 20px; border-bottom: 1px solid var(--rule); }
.player h1 { flex: 1 1 240px; min-width: 0; font-size: 18px; }
.controls { display: flex; flex: 0 1 520px; min-width: 0; align-items: center; gap: 6px; }
.controls input { flex: 1; width: 40px; min-width: 0; accent-color: var(--accent); }
.controls button { display: flex; padding: 6px 8px; border: 1px solid var(--rule); border-radius: 6px; background: var(--panel); color: inherit; cursor: pointer; }
.controls button:hover { border-color: var(--accent); }
.controls svg { width: 16px; height: 16px; fill: none; stroke: currentColor; stroke-width: 1.8; }
.position { min-width: 8.5em; text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
.story { overflow: auto; scroll-padding: 110px 0 60px; }
.intro { position: sticky; left: 0; padding: 16px 20px 12px; }
.runs { display: flex; }

aside { display: flex; height: 42dvh; overflow: auto; border-top: 1px solid var(--rule); background: var(--panel); }
.panel { flex: 1; min-width: 0; padding: 12px; font-size: 12.5px; line-height: 17px; }
.panel + .panel { border-left: 1px solid var(--rule); }
.now { min-height: 58px; padding: 0 2px 6px; color: var(--faint); }
.reason { margin-bottom: 3px; color: var(--ink); font-size: 14px; font-weight: 600; line-height: 19px; }
.cards { display: grid; grid-template-columns: repeat(auto-fit, minmax(290px, 1fr)); gap: 7px; padding-bottom: 12px; }
.card { min-height: 122px; padding: 6px 10px; border: 1px solid var(--rule); border-radius: 6px; background: var(--paper); }
.card.DOWN { border-style: dashed; border-color: var(--wire); background: none; }
.card h3 { display: flex; align-items: center; gap: 9px; margin-bottom: 3px; font-size: inherit; color: var(--role); }
.card.DOWN h3 { color: var(--faint); }
.card h3 b { min-width: 20px; padding: 1px 5px; border-radius: 10px; background: var(--role); color: var(--paper); text-align: center; }
.card h3 :nth-child(3) { margin-left: auto; color: var(--ink); white-space: nowrap; }
.card h3 span:nth-child(3) { font-weight: 400; }
.card dl div { display: grid; grid-template-columns: 82px minmax(0, 1fr); gap: 9px; }
.card table { grid-column: 1 / -1; table-layout: fixed; margin-top: 4px; }
.card :is(th, td) { min-width: 0; padding: 1px 6px 1px 0; border: 0; }
.card tr:first-child { border-top: 1px solid var(--rule); }
.card th:nth-child(1) { width: 26px; }
.card th:nth-child(2) { width: 80px; }
.pair .facts { grid-template-columns: repeat(2, max-content minmax(0, 1fr)); }
.now .differs { color: var(--ink); font-weight: 600; }
.pair aside { height: min(40dvh, 290px); }
.pair .cards { grid-template-columns: minmax(0, 1fr); gap: 5px; }
.pair .card { display: grid; grid-template-columns: 180px minmax(0, 1fr); align-items: start; min-height: 48px; }
.pair .card h3 { flex-wrap: wrap; gap: 0 9px; margin: 0; }
.pair .card h3 :nth-child(3) { margin: 0 60px 0 29px; }
.pair .card dl { display: flex; flex-wrap: wrap; gap: 0 14px; }
.pair .card dl div { display: flex; gap: 7px; }

@media (min-width: 1100px) {
  .player:not(.pair) { grid-template: auto minmax(0, 1fr) / minmax(0, 1fr) 350px; }
  .player:not(.pair) aside { height: auto; border-top: 0; border-left: 1px solid var(--rule); }
  .player:not(.pair) .now { min-height: 100px; }
  .player:not(.pair) .cards { grid-template-columns: minmax(0, 1fr); }
}
.player[hidden] { display: none; }

/* On paper, and where a tracker blocks scripts, every trace is laid out in full. */
@media print, (scripting: none) {
  .player:not([hidden]) { display: block; height: auto; }
  .controls, aside, .back { display: none; }
  .story { overflow: visible; }
}
@media (scripting: none) {
  .player[hidden] { display: block; height: auto; }
}
`;
