// A trace as a reader sees it, whatever its protocol. `storyText`, `storyPage` and `storyMermaid` show it.
// Every string is plain text, which each of them escapes. A small protocol can leave out all that is optional.

/** Each label with its value, in the order in which they are shown. */
export type Facts = Readonly<Record<string, string>>;

export interface Story {
  readonly title: string;
  readonly claim?: string;
  readonly facts?: Facts;
  readonly keyStep?: KeyStep;
  /** One for each node. */
  readonly columns: readonly Column[];
  /** The first is the start state, so an index is also the number that a reader sees. */
  readonly steps: readonly Step[];
  /** The steps from number `from` to the last repeat for ever. `caveat` says how two passes may differ. */
  readonly cycle?: { readonly from: number; readonly caveat?: string };
  readonly vocabulary?: Vocabulary;
}

/** The step that the trace was written for. It reads as `LABEL at step STEP: TEXT`. */
export interface KeyStep {
  readonly label: string;
  readonly step: number;
  readonly text?: string;
  /** It shows something that is possible, and so is not coloured as a failure. */
  readonly isExample?: boolean;
}

export interface Column {
  /** Short and unique, such as `2`. Steps and arrows refer to the column by it. */
  readonly name: string;
  /** Such as `client`. It goes before the name where there is room. */
  readonly kind?: string;
  /** The heading in text and in Mermaid, if that is not the kind and the name. */
  readonly label?: string;
  /** A word or two below the heading, for what sets it apart from the other columns of its kind. */
  readonly subtitle?: string;
  /** The paragraphs on its last state that end the text, if they are not its last cell's status and facts. */
  readonly atEnd?: readonly string[];
}

export interface Step {
  readonly sentence: string;
  /** The column that takes the step, and the other one that it concerns, if its arrows do not tell. */
  readonly actor?: string;
  readonly peer?: string;
  /** Each column's state after the step. */
  readonly cells: readonly Cell[];
  readonly arrows?: readonly Arrow[];
  /** The parts of the trace that begin with this step. */
  readonly milestones?: readonly string[];
  /** The message that it handles, in brief. The text has it above the sentence, since it has no arrows. */
  readonly message?: string;
  /** Remarks that follow the sentence, in the text and on the page. */
  readonly notes?: readonly string[];
  /** More about the step, for which only the page has room. */
  readonly details?: readonly string[];
  /** What it changes that only the page's cards show, for the text and Mermaid to list. */
  readonly changes?: readonly string[];
}

/** A column's state, as the page shows it beside the diagram. */
export interface Card {
  /** The card's heading. It is the cell's text by default. */
  readonly status?: string;
  readonly counter?: { readonly name: string; readonly value: string };
  readonly facts?: Facts;
  /** The first row has the headings. The first column is narrow, to hold an id. */
  readonly table?: readonly (readonly string[])[];
  /** How the lifeline is drawn from here on, which also gives the card its colour. It is `thin` by default. */
  readonly lifeline?: Lifeline;
}

export interface Cell extends Card {
  /** The state in a word or two. It is marked wherever it differs from the step before. */
  readonly text: string;
  /** What else the step changed here, each in a word or two. */
  readonly changes?: readonly string[];
  /** The symbol on the lifeline. By default only the actor has one, which is `step`. */
  readonly mark?: Mark;
}

export interface Arrow {
  /** The names of two columns. A sender that has no column is drawn off to the left. */
  readonly from: string;
  readonly to: string;
  readonly label: string;
  /** The label in full, for Mermaid. */
  readonly fullLabel?: string;
  /** It is `delivered` by default. */
  readonly kind?: ArrowKind;
  /** The number of the step that sent it, if that is an earlier one. */
  readonly sentAt?: number;
  /** It only joins a queue. Any other delivery that changes no cell is drawn faintly. */
  readonly isQueued?: boolean;
}

/**
 * A message is `delivered`, arrives `again`, arrives `late` (after a later one), is a `stray` that no step
 * sent, or is sent by this step and `lost`. A `packet` is on an ordered link. The others begin and end within
 * the step: a `dial` that opens a connection, and a `cut` where one fails.
 */
export type ArrowKind = 'delivered' | 'again' | 'late' | 'stray' | 'lost' | 'packet' | 'dial' | 'cut';
export type Lifeline = 'dotted' | 'thin' | 'medium' | 'dashed' | 'thick';
export type Mark = 'start' | 'step' | 'timer' | 'disk' | 'write' | 'operator' | 'queue' | FaultMark;
type FaultMark = 'give-up' | 'crash' | 'wipe' | 'fault';

/** A protocol's own words, for the legends and the page's key. */
export interface Vocabulary {
  /** What a column stands for. It is `node` by default. */
  readonly node?: string;
  /** Lines above the text's table that explain its short forms. */
  readonly abbreviations?: readonly string[];
  /** Examples of its notation, each with what it means. */
  readonly notation?: Facts;
  /** Completes "An arrow is faint if it changes …". */
  readonly faintArrow?: string;
  readonly lifelines?: Readonly<Partial<Record<Lifeline, string>>>;
  readonly arrows?: Readonly<Partial<Record<ArrowKind, string>>>;
}
