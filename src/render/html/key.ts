// A page is sent on alone, so it explains its own notation.
import { html } from './markup.js';

const NOTATION = {
  '1.6': 'A zxid: epoch 1, counter 6.',
  '{1, 2}': 'A set of servers.',
  '{1, 2} + {3} v1.0': 'A configuration: its voters, its observers, and its version, which is a zxid.',
  '1:FOLLOWING/-1/2':
    'In an outcome: a server, its state, its round, and the leader that it proposes or has settled on. Round -1 is that of a decided vote in some old releases. A server that joins on such votes takes it.',
  '1 votes 3': "On an arrow: 1's notification, in which it is LOOKING and proposes 3.",
  'waits 3': 'It has a quorum for 3, and waits 200 ms for a better vote.',
  'LEADS e2': 'It leads, and is established in epoch 2.',
  'accepted 2, current 2': 'The acceptedEpoch and currentEpoch on its disk.',
  'recvset 1→3': "The votes of its own round: here 1's vote for 3.",
  outofelection: 'The votes of servers that have decided.',
  'history up to 1.1, 2.1':
    'How far its disk holds the history from before the run, and then the writes of this run.',
  pending: 'A configuration that it has heard of, and has not activated.',
  'queue, wire':
    'What it has yet to write to a peer, and what it has written that the peer has yet to receive.',
  recvqueue: 'What it has received, and its election loop has yet to read.',
  dead: 'A socket that looks open to both ends, and carries nothing.',
  looped:
    'A socket that it dialled for a peer, and that leads back to itself. It looks open, and the peer gets nothing.',
  '•': 'On a card: this step changed the value. Point at it for the old one.',
  '●': 'On a lifeline: this server takes the step. An arrow to it is faint if it changes no more than a tally.',
  '▸': 'The step that the trace was written for.',
  '≠': 'It differs between the two runs of a diff.',
};

const KEYS = {
  '→ ↓ j, ← ↑ k': 'The next step, the previous step.',
  'Page Down, Page Up': 'Ten steps on or back.',
  'Home, End': 'The start, the last step.',
  Space: 'Play or pause.',
  'Shift and an arrow': 'Scroll the summary and the diagram, and stay at this step.',
  s: 'The other side of a diff, where only one fits.',
  '?': 'This key.',
  Escape: 'Close this key, or go back to the verdicts.',
};

const list = (entries: Record<string, string>) =>
  html`<dl>${Object.entries(entries).map(([sign, means]) => html`<dt><code>${sign}</code></dt><dd>${means}</dd>`)}</dl>`;

export const KEY_BUTTON = html`<button type="button" popovertarget="key" title="Notation and keyboard (?)">Key</button>`;

export const KEY = html`<section id="key" popover tabindex="0" autofocus aria-label="Key">
  <button type="button" popovertarget="key">Close</button>
  <h2>Notation</h2>${list(NOTATION)}<h2>Keyboard</h2>${list(KEYS)}
</section>`;
