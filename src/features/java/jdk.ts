import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { InputError } from '../../text/input-error.js';

const TOOL_SECONDS = 120;

/** From `JAVA_HOME`, as ZooKeeper's own scripts take it, or else from the `PATH`. */
export function jdkTool(name: 'java' | 'javac'): string {
  const home = process.env.JAVA_HOME;
  return home ? join(home, 'bin', name) : name;
}

/** Runs a tool to its end. Both print what matters on stderr. */
export function runJdkTool(
  name: 'java' | 'javac',
  args: readonly string[],
): Promise<{ ok: boolean; output: string }> {
  const tool = jdkTool(name);
  return new Promise((resolve, reject) => {
    execFile(tool, args, { timeout: TOOL_SECONDS * 1000, killSignal: 'SIGKILL' }, (error, stdout, stderr) => {
      if (error?.killed)
        reject(new InputError(`${tool} did not finish in ${TOOL_SECONDS} s, and was stopped`));
      else if (typeof error?.code === 'string') reject(noJdk(tool));
      else resolve({ ok: !error, output: stderr + stdout });
    });
  });
}

export function noJdk(tool: string): InputError {
  return new InputError(`--jar: cannot run ${tool}; install a JDK, and put it on the PATH or in JAVA_HOME`);
}
