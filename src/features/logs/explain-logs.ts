import { quorumOf } from '../../../spec/server/quorum.js';
import { remembered } from '../../engine/store/memo.js';
import { InputError } from '../../text/input-error.js';
import { readZooCfg } from '../config/zoo-cfg/read-zoo-cfg.js';
import { loadRules, type RulesSource } from '../rules/load-rules.js';
import { allFindings } from './findings/all-findings.js';
import { otherErrors } from './findings/other-errors.js';
import { placeOf } from './read/entry.js';
import { readLogs } from './read/read-logs.js';
import { type Assumptions, assumptionsFor } from './story/assumptions.js';
import { attemptsOf, ELECTING, has, type Process } from './story/attempts.js';
import { checkDecision } from './story/decisions.js';
import { tellElection } from './story/elections.js';
import { endingOf } from './story/ending.js';
import { inferEnsemble, missingIds, withUnseenVoters } from './story/membership.js';
import type { Election, LogsReport, Remark } from './story/report.js';
import { summaryOf } from './story/server-summary.js';
import { type Episode, episodesOf, type Term, termsOf, type Verdicts } from './story/terms.js';

export interface LogsOptions {
  /** The path of a zoo.cfg. Without it, the voters are those that the logs name, with majority quorums. */
  readonly config?: string;
  /** A release or a rules file. Without it, each server is held to the release that its log shows. */
  readonly rules?: RulesSource;
}

/** Each source is a file, a folder, `-` for stdin, or one of those after `ID=`. */
export async function explainLogs(
  sources: readonly string[],
  options: LogsOptions = {},
): Promise<LogsReport> {
  if (options.config === '-' && sources.some((source) => /^(\d+=)?-$/.test(source)))
    throw new InputError('--config: stdin cannot be both the config and a log');
  const given = options.config === undefined ? null : await readZooCfg(options.config);
  const config = given?.standalone ? null : given;
  const ruleSet = options.rules === undefined ? null : (await loadRules(options.rules)).ruleSet;
  const { servers, warnings } = await readLogs(sources);

  const ensemble = config?.ensemble ?? inferEnsemble(servers);
  const quorum = quorumOf(config ? ensemble : withUnseenVoters(ensemble));
  const lives = servers.map(attemptsOf);
  const missing = config ? [] : missingIds(ensemble, lives.flat());
  const assumed = new Map<Process, Assumptions>();
  const assume = (process: Process): Assumptions =>
    remembered(assumed, process, () => assumptionsFor(process, ensemble, !!config, ruleSet));
  const decided = lives.flat().filter(({ decision }) => decision);
  const verdicts = new Map(
    decided.map((attempt) => [attempt, checkDecision(attempt, assume(attempt.process))]),
  );
  const episodes = lives.flatMap(episodesOf);
  const terms = termsOf(episodes, verdicts);
  const ending = endingOf(episodes, terms, quorum);
  const { status, waiting } = ending;

  const path = config && options.config !== '-' ? String(options.config) : null;
  const tell = (own: readonly Episode[], term: Term | null, previous: Term | null = null): Election => {
    const setting = { ensemble, missing, config: path, ruleSet: assume(own[0].last.process).ruleSets[0] };
    const outsiders = term === terms.at(-1) && status === 'leader' ? waiting : [];
    return tellElection(own, term, previous, verdicts, setting, outsiders);
  };
  const looking = waiting.filter(({ attempts }) => attempts.some((attempt) => has(attempt, ...ELECTING)));
  const elections = terms.map((term, at) => tell(term.episodes, term, terms[at - 1]));
  if (status !== 'leader' && looking.length > 0) elections.push(tell(looking, null, terms.at(-1)));

  const findings = allFindings({
    ...ending,
    lives,
    episodes,
    terms,
    elections,
    quorum,
    configured: config?.ensemble ?? null,
  });
  const unknowns = remarks(verdicts, 'unknown');
  return {
    format: 'flecheck-logs',
    version: 1,
    status,
    findings,
    errors: servers.flatMap((server) => otherErrors(server, findings)),
    leaders: terms.flatMap(({ leader, epoch }) => (leader === null ? [] : { id: leader, epoch })),
    elections,
    mismatches: remarks(verdicts, 'mismatch'),
    decisions: { checked: verdicts.size - unknowns.length, unknown: unknowns.length },
    unknowns,
    ensemble: {
      voters: ensemble.voters,
      observers: ensemble.observers,
      from: config ? 'config' : 'logs',
      missing,
    },
    servers: lives.map(summaryOf),
    warnings: given?.standalone
      ? [`${given.file}: it is a standalone config, so it is not used`, ...warnings]
      : warnings,
  };
}

function remarks(verdicts: Verdicts, result: 'unknown' | 'mismatch'): Remark[] {
  return [...verdicts].flatMap(([{ server, decision }, verdict]) =>
    verdict.result === result && decision
      ? { server: server.id, ...placeOf(decision), message: verdict.why }
      : [],
  );
}
