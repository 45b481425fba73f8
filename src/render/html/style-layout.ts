export const LAYOUT_STYLE = `
.overview { max-width: 1040px; margin: auto; padding: 32px 24px 48px; }
.overview header { display: flex; flex-wrap: wrap; align-items: start; gap: 12px; margin-bottom: 14px; }
.overview h1 { flex: 1; min-width: 0; font-size: 22px; }
header .callout { flex: 0 0 100%; min-width: 0; margin: 0; padding-block: 3px; }
details { margin-top: 14px; }
summary { font-weight: 600; cursor: pointer; }
button { padding: 4px 8px; border: 1px solid var(--rule); border-radius: 6px; background: var(--panel); color: inherit; font: inherit; white-space: nowrap; cursor: pointer; }
button:hover { border-color: var(--accent); }
#key { width: min(760px, 100vw - 24px); max-height: 90dvh; padding: 4px 18px 18px; border: 1px solid var(--wire); border-radius: 8px; background: var(--paper); color: inherit; }
#key::backdrop { background: #0008; }
#key button { position: sticky; top: 8px; float: right; }
#key h2 { margin: 14px 0; font-size: 16px; }
#key dl { display: grid; grid-template-columns: min(180px, 40%) minmax(0, 1fr); gap: 5px 12px; }
#key dt { color: var(--ink); }
.overview h2 { margin: 28px 0 8px; font-size: 16px; }
.overview ul { margin: 0; padding-left: 20px; }
table { width: 100%; margin-top: 14px; border-collapse: collapse; }
th, td { padding: 7px 18px 7px 0; border-bottom: 1px solid var(--rule); text-align: left; vertical-align: baseline; }
th[scope=col] { color: var(--faint); font-weight: 400; }
th[scope=row] { font-weight: 600; width: 18em; }
.intro :is(th, td) { padding-block: 3px; }
th mark { margin-left: 6px; font-size: 12px; white-space: nowrap; }
small { display: block; color: var(--faint); font-size: 12.5px; font-weight: 400; }

.player { display: grid; height: 100dvh; grid-template: auto minmax(0, 1fr) auto / minmax(0, 1fr); }
.player > header { grid-column: 1 / -1; display: flex; flex-wrap: wrap; align-items: center; gap: 6px 20px; padding: 9px 20px; border-bottom: 1px solid var(--rule); }
.player h1 { flex: 1 1 240px; min-width: 0; font-size: 18px; }
.controls { display: flex; flex: 0 1 600px; flex-wrap: wrap; min-width: 0; align-items: center; gap: 6px; }
.controls input { flex: 1; width: 40px; min-width: 0; accent-color: var(--accent); }
.controls svg { display: block; width: 16px; height: 20px; fill: none; stroke: currentColor; stroke-width: 1.8; }
.position { min-width: 8.5em; text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
.story { overflow: auto; scroll-padding: min(110px, 28%) 0 min(60px, 12%); }
.intro { position: sticky; left: 0; padding: 16px 20px 12px; }
.runs { display: flex; }

aside { display: flex; height: 42dvh; overflow: hidden; border-top: 1px solid var(--rule); background: var(--panel); }
.panel h2 { padding: 0 2px; overflow: hidden; flex: none; color: var(--accent); font-size: inherit; white-space: nowrap; text-overflow: ellipsis; }
.panel { display: flex; flex-direction: column; flex: 1; min-width: 0; padding: 8px 12px 0; font-size: 12.5px; line-height: 17px; }
.panel + .panel { border-left: 1px solid var(--rule); }
.now { flex: none; min-height: 58px; max-height: 52%; overflow: auto; padding: 0 2px 6px; color: var(--faint); }
.reason { margin-bottom: 3px; color: var(--ink); font-size: 14px; font-weight: 600; line-height: 19px; }
.cards { display: grid; overflow: auto; grid-auto-rows: max-content; grid-template-columns: repeat(auto-fit, minmax(min(290px, 100%), 1fr)); gap: 7px; padding-bottom: 12px; }
.card { min-height: 48px; padding: 6px 10px; border: 1px solid var(--rule); border-radius: 6px; background: var(--paper); }
.card.dotted { border-style: dashed; border-color: var(--wire); background: none; }
.card h3 { display: flex; align-items: center; gap: 9px; margin-bottom: 3px; font-size: inherit; color: var(--role); }
.card.dotted h3 { color: var(--faint); }
.card h3 b { min-width: 20px; padding: 1px 5px; border-radius: 10px; background: var(--role); color: var(--paper); text-align: center; }
.card h3 :nth-child(3) { margin-left: auto; color: var(--ink); white-space: nowrap; }
.card h3 span:nth-child(3) { font-weight: 400; }
.card dl div { display: grid; grid-template-columns: 90px minmax(0, 1fr); gap: 9px; }
.card table { grid-column: 1 / -1; table-layout: fixed; margin-top: 4px; }
.card :is(th, td) { min-width: 0; padding: 1px 6px 1px 0; border: 0; }
.card tr:first-child { border-top: 1px solid var(--rule); }
.card th:nth-child(1) { width: 26px; }
.card th:nth-child(2) { width: 80px; }
.now .differs { color: var(--ink); font-weight: 600; }

@media (min-width: 1100px) {
  .pair .facts { grid-template-columns: repeat(2, max-content minmax(0, 1fr)); }
  .pair aside { height: min(40dvh, 320px); }
  .pair .cards { grid-template-columns: minmax(0, 1fr); gap: 5px; }
  .pair .card { display: grid; grid-template-columns: 180px minmax(0, 1fr); align-items: start; }
  .pair .card h3 { flex-wrap: wrap; gap: 0 9px; margin: 0; }
  .pair .card h3 :nth-child(3) { margin: 0 60px 0 29px; }
  .pair .card dl { display: flex; flex-wrap: wrap; gap: 0 14px; }
  .pair .card dl div { display: flex; gap: 7px; }
}
@media (min-width: 1250px) {
  .player:not(.pair) .card { min-height: 122px; }
  .player:not(.pair) { grid-template: auto minmax(0, 1fr) / minmax(0, 1fr) 350px; }
  .player:not(.pair) aside { height: auto; border-top: 0; border-left: 1px solid var(--rule); }
  .player:not(.pair) .now { min-height: 100px; }
  .player:not(.pair) .cards { grid-template-columns: minmax(0, 1fr); }
}
@media (width < 740px) {
  .overview { padding: 16px 12px 32px; }
  .overview h1 { font-size: 18px; }
  .facts { grid-template-columns: fit-content(30%) minmax(0, 1fr); }
  /* A row's heading gets a line of its own, and its cells share the next. */
  :is(.overview, .intro) tr { display: flex; flex-wrap: wrap; gap: 2px 10px; padding: 6px 0; border-bottom: 1px solid var(--rule); }
  :is(.overview, .intro) :is(table, thead, tbody) { display: block; }
  :is(.overview, .intro) tr :is(th, td) { flex: 1; min-width: 0; padding: 0; border: 0; }
  :is(.overview, .intro) tr th[scope=row] { flex: 0 0 100%; }
  :is(.overview, .intro) thead th:first-child { display: none; }
  .to-trace { white-space: normal; }
  .to-trace u { display: inline-block; }
  .player > header { gap: 4px 12px; padding: 6px 10px; font-size: 12.5px; }
  .player h1 { flex-basis: 180px; font-size: 14px; line-height: 1.25; }
  .controls { gap: 4px; }
  .position { min-width: 7em; }
  .intro { padding: 10px; }
  .reason { font-size: 12.5px; line-height: 16px; }
}
.player[hidden] { display: none; }

/* On paper, and where a tracker blocks scripts, every trace is laid out in full. */
@media print, (scripting: none) {
  .player:not([hidden]) { display: block; height: auto; }
  .controls, aside, .back, button { display: none; }
  #key { display: block; position: static; max-height: none; margin-block: 24px; }
  .story { overflow: visible; }
}
@media (scripting: none) {
  .player[hidden] { display: block; height: auto; }
}
`;
