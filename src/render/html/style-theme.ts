export const THEME_STYLE = `
:root {
  color-scheme: light dark;
  --paper: #fff; --panel: #f5f6f8; --ink: #1b2029; --faint: #596273; --rule: #dde1e7; --wire: #8a93a3;
  --accent: #1559cf; --accent-wash: #e6eefd; --bad: #bb2323; --bad-wash: #fdeeee; --good: #16713a;
  --amber: #9a5500; --teal: #0b7368; --odd: #8a35c0; --odd-wash: #f7f1fc; --marked: #fff1b3;
}
@media (prefers-color-scheme: dark) {
  :root {
    --paper: #14171c; --panel: #1b1f26; --ink: #e5e9f0; --faint: #9ca6b6; --rule: #2f3641; --wire: #6f7a8b;
    --accent: #7db0ff; --accent-wash: #1c2c47; --bad: #ff8d87; --bad-wash: #351d20; --good: #6fd08f;
    --amber: #f2b455; --teal: #55cfbf; --odd: #d3a0f7; --odd-wash: #221c2c; --marked: #4e420e;
  }
}
.dotted { --role: var(--wire); }
.thin { --role: var(--ink); }
.medium, .dashed { --role: var(--teal); }
.thick { --role: var(--amber); }

* { box-sizing: border-box; }
body { margin: 0; background: var(--paper); color: var(--ink); font: 14px/1.45 system-ui, "Liberation Sans", sans-serif; }
h1, h2, h3, p, dl, dd { margin: 0; }
h1, dd, td, th, p, li { overflow-wrap: break-word; }
a { color: var(--accent); }
:focus-visible { outline: 2px solid var(--accent); outline-offset: -2px; }
h1:focus-visible { outline: none; }
code { font: 12.5px ui-monospace, monospace; }
mark { margin: 0 -3px; padding: 0 3px; border-radius: 3px; background: var(--marked); color: inherit; font-weight: 700; }
mark::before { content: "• " / "changed: "; }
.differs::after { content: " ≠" / ", which differs from the other run"; color: var(--bad); font-weight: 700; }

.callout { margin-bottom: 12px; padding: 8px 12px; border-left: 4px solid var(--accent); background: var(--accent-wash); }
.callout.bad { border-color: var(--bad); background: var(--bad-wash); }
.callout a { color: inherit; font-weight: 700; }
.facts { display: grid; grid-template-columns: max-content minmax(0, 1fr); gap: 2px 16px; align-items: baseline; }
dt { color: var(--faint); }
.verdict { font-weight: 700; white-space: nowrap; color: var(--faint); }
.verdict.holds { color: var(--good); }
.verdict.violated { color: var(--bad); }
.verdict.possible { color: var(--accent); }
.verdict.incomplete { color: var(--amber); }
.to-trace { text-decoration: none; white-space: nowrap; }
.to-trace u { margin-left: 6px; }
.chip { display: inline-block; margin: 1px 6px 1px 0; padding: 1px 10px; border: 1px solid var(--rule); border-radius: 12px; background: var(--panel); }
`;
