import { readdir, readFile, rm, rmdir } from 'node:fs/promises';
import { join } from 'node:path';
import { writeWhole } from '../../text/files.js';
import { InputError } from '../../text/input-error.js';
import { type Answer, answerSchema, isFinal } from './answer.js';

/** An answer, or the draft of one that a kill left behind. */
const OWN_FILE = /^[0-9a-f]{64}\.json(\.[\w-]+\.tmp)?$/;

/** A folder with one file for each final answer, named by its task's key. */
export class AnswerStore {
  private hasWarned = false;

  constructor(
    private readonly folder: string,
    private readonly warn: (message: string) => void,
  ) {}

  /** A file that is missing or damaged only means that the job is run. */
  async find(key: string): Promise<Answer | undefined> {
    try {
      const answer = answerSchema.parse(JSON.parse(await readFile(this.pathOf(key), 'utf8')));
      return isFinal(answer) ? answer : undefined;
    } catch {
      return undefined;
    }
  }

  async keep(key: string, answer: Answer): Promise<void> {
    if (!isFinal(answer)) return;
    try {
      await writeWhole(this.pathOf(key), JSON.stringify(answer));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (!this.hasWarned) this.warn(`this sweep could not be resumed (try --cache DIR): ${error.message}`);
      this.hasWarned = true;
    }
  }

  /** Leaves whatever else is in the folder, and so the folder too. */
  async remove(): Promise<void> {
    try {
      for (const file of await readdir(this.folder))
        if (OWN_FILE.test(file)) await rm(join(this.folder, file));
      await rmdir(this.folder);
    } catch {}
  }

  private pathOf(key: string): string {
    return join(this.folder, `${key}.json`);
  }
}
