import type { Transition } from '../../../spec/cluster/cluster.js';
import type { Counted, Decided, ElectionEvent } from '../../../spec/election/events.js';
import { isGranted } from '../../../spec/oracle/verifier.js';
import type { View } from '../../../spec/server/server.js';
import { NOBODY, type Notification } from '../../../spec/server/vote.js';
import { idSet } from '../../text/wording.js';
import { idText } from '../wording/values.js';

/** Each reads from the winner's side, whether that is the new vote or the old proposal. */
const BASES: Record<Counted['basis'], string> = {
  epoch: 'higher epoch',
  zxid: 'same epoch, higher zxid',
  id: 'same epoch, same zxid, higher id',
  weight: 'a server of weight 0 never wins',
  rule: 'these rules overrule the usual order of epoch, zxid and id',
  same: 'it is the same vote',
};

export function explainElection(event: ElectionEvent, { action, step }: Transition): string {
  const self = step.server.view;
  if (event.kind === 'not-queued' && event.reply === 'when-decided')
    return `${self.id} has decided, and ${answer(step.sent[0].message)}`;
  const clauses = [
    event.interrupted && 'stops waiting',
    outcome(event, self, action.message),
    event.reply && answer(step.sent[0].message),
  ];
  return `${self.id} ${clauses.filter(Boolean).join('; it ')}`;
}

function outcome(event: ElectionEvent, self: View, message: Notification | undefined): string {
  if (event.kind === 'decided') return decision(event, self, message);
  if (event.kind === 'timed-out')
    return `times out and ${event.resent ? 'resends its vote' : 'sends nothing'}`;
  if (event.kind === 'started') {
    return self.proposal.leader === NOBODY
      ? 'starts, and asks the voters who leads'
      : `starts, and proposes ${name(self.proposal.leader, self)} in round ${event.round}`;
  }
  if (!message) throw new Error(`a step that is ${event.kind} has no message`);
  switch (event.kind) {
    case 'not-queued':
      if (event.why === 'stopped') return 'ignores this: its election has been stopped';
      return event.why === 'decided'
        ? 'ignores this: it has decided'
        : `does not count this: ${message.from} is no voter`;
    case 'discarded':
      return 'discards this while it waits: the vote is no better';
    case 'ignored':
      return `ignores this: ${
        {
          'invalid-candidate': `${idText(message.leader)} is no voter`,
          'no-data': 'zxid -1, on either side, keeps a vote from counting',
          'lower-round': `round ${message.round} is behind its round ${self.round}`,
          observer: 'it comes from an observer',
        }[event.why]
      }`;
    case 'counted':
      return counting(event, self, message);
    case 'noted': {
      const news = message.state === 'LEADING' ? 'leads' : `follows ${idText(message.leader)}`;
      const round = event.sameRound ? '' : ` in round ${message.round}`;
      return `notes that ${message.from} ${news}${round}: not yet enough to decide`;
    }
  }
}

function counting({ round, adopted, basis, quorum }: Counted, self: View, message: Notification): string {
  const [proposal, challenger] = [self.proposal.leader, message.leader].map((id) => name(id, self));
  const rival = proposal === challenger ? `another vote for ${challenger}` : challenger;
  const vote =
    message.from === self.id
      ? `its own vote for ${challenger}`
      : `${message.from}'s vote for ${idText(message.leader)}`;
  const byGrant = quorum && quorum.length < 2 && isGranted(self) ? " by its oracle's grant" : '';
  const waits = quorum && `has a quorum${quorum.length > 0 ? ` ${idSet(quorum)}` : ''}${byGrant} and waits`;
  if (basis === 'same' && round === 'equal' && !adopted) return waits ?? `counts ${vote}`;

  const joins = round === 'higher' ? `joins round ${self.round} and ` : '';
  const keeps = round === 'higher' ? 'proposes' : 'keeps';
  const choice =
    basis === 'same'
      ? `proposes ${proposal}, as ${message.from} does`
      : `${adopted ? `adopts ${challenger}` : `${keeps} ${proposal} over ${rival}`}: ${BASES[basis]}`;
  return `${joins}${choice}${waits ? `; it ${waits}` : ''}`;
}

function decision({ how, leader, quorum, granted }: Decided, self: View, message?: Notification): string {
  const verb = self.state === 'OBSERVING' ? 'observe' : 'follow';
  const decides = `decides to ${self.state === 'LEADING' ? 'lead' : `${verb} ${idText(leader)}`}`;
  const votes = `the votes of ${idSet(quorum)}${granted ? " and its oracle's grant" : ''}`;
  const agreed = granted && quorum.length === 0 ? "its oracle's grant alone" : votes;
  return {
    finalize: `${decides}: its wait ends with ${agreed}`,
    'at-once': `${decides} with no wait, on ${agreed}`,
    'same-round': `${decides}: it is settled in its own round, by ${agreed}`,
    'out-of-election': `${decides}: ${idSet(quorum)} settled on that${granted ? ' and its oracle grants' : ''}, so it takes their round ${self.round}`,
    oracle: message
      ? `${decides} on this one LEADING vote, because its oracle refuses`
      : `times out, tests its last tally again, and ${decides} on ${agreed}`,
  }[how];
}

function answer({ state, leader, round }: Notification): string {
  if (state === 'LOOKING') return `answers with its vote for ${idText(leader)} in round ${round}`;
  return state === 'LEADING' ? 'answers that it leads' : `answers that it follows ${idText(leader)}`;
}

function name(id: number, self: View): string {
  return id === self.id ? 'itself' : idText(id);
}
