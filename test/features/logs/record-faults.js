// node test/features/logs/record-faults.js FOLDER [JAR…] records three real servers with each fault, as
// FOLDER/FAULT/server-N.log.gz. The jars are those of a release and of log4j 1.2, by default Debian's.
// FAULTS=disk-full,leader-paused in the environment records only those.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { freePorts, kill, startServer, untilLogged } from './real-ensemble.js';

const [folder, ...jars] = process.argv.slice(2);
const IDS = [1, 2, 3];
/** What a follower of any release logs as it takes its leader's data. */
const SYNCS = 'Getting a ';
const BOOT_LINES =
  /Reading configuration|Starting quorum|(tickTime|Limit) set to|zookeeper\.version|binding to/;

/** In each, servers 1 and 2 elect 2 before server 3 starts. */
const FAULTS = {
  async 'disk-full'({ start, home, log, running }) {
    await start([1, 2]);
    // Every write to /dev/full fails as on a full disk. ZooKeeper deletes the link each time that happens.
    mkdirSync(join(home(3), 'version-2'), { recursive: true });
    for (const file of ['acceptedEpoch', 'currentEpoch'])
      writeFileSync(join(home(3), 'version-2', file), '0');
    const fill = () => {
      try {
        symlinkSync('/dev/full', join(home(3), 'version-2/acceptedEpoch.tmp'));
      } catch (error) {
        if (error.code !== 'EEXIST') throw error;
      }
    };
    const filling = setInterval(fill, 1).unref();
    await start([3], () => untilLogged(log(3), 'No space left'));
    await kill(running[3]);
    clearInterval(filling);
  },

  async 'unwritable-epoch'({ start, home, log, running }) {
    await start([1, 2]);
    // File modes would not stop root, but nobody can write to a folder as if it were a file.
    mkdirSync(join(home(3), 'version-2/acceptedEpoch.tmp/in-the-way'), { recursive: true });
    writeFileSync(join(home(3), 'version-2/acceptedEpoch'), '0');
    await start([3], () => untilLogged(log(3), 'Is a directory'));
    await kill(running[3]);
  },

  async 'sasl-password'({ start, home, log }) {
    const sasl = (id) => {
      const login = 'org.apache.zookeeper.server.auth.DigestLoginModule required';
      const password = id === 3 ? 'wrong' : 'right';
      writeFileSync(
        join(home(id), 'jaas.conf'),
        `QuorumServer { ${login} user_zk="right"; }; QuorumLearner { ${login} username="zk" password="${password}"; };`,
      );
      return {
        settings: ['enableSasl', 'learnerRequireSasl', 'serverRequireSasl'].map(
          (key) => `quorum.auth.${key}=true`,
        ),
        javaFlags: [`-Djava.security.auth.login.config=${home(id)}/jaas.conf`, '-Dzookeeper.fips-mode=false'],
      };
    };
    await start([1, 2], undefined, sasl);
    await start([3], () => untilLogged(log(3), 'Notification time out', 3), sasl);
  },

  async 'trust-store'({ start, root, log }) {
    const store = (name) => join(root, `${name}.p12`);
    const keytool = (name, words, input) =>
      execFileSync('keytool', [...words.split(' '), '-keystore', store(name), '-storepass', 'secret'], {
        input,
        stdio: 'pipe',
      });
    for (const name of ['ours', 'other']) {
      keytool(name, `-genkeypair -keyalg EC -dname CN=${name} -ext san=ip:127.0.0.1`);
      keytool(`trusts-${name}`, '-importcert -noprompt', keytool(name, '-exportcert'));
    }
    const tls = (id) => ({
      settings: [
        'sslQuorum=true',
        `ssl.quorum.keyStore.location=${store('ours')}`,
        `ssl.quorum.trustStore.location=${store(id === 3 ? 'trusts-other' : 'trusts-ours')}`,
        ...['keyStore', 'trustStore'].map((kind) => `ssl.quorum.${kind}.password=secret`),
      ],
    });
    await start([1, 2], undefined, tls);
    await start([3], () => untilLogged(log(3), 'Notification time out', 3), tls);
  },

  async 'empty-txn-log'({ start, home, log, running }) {
    await start([1, 2]);
    await start([3]);
    await kill(running[3]);
    // Later releases delete the newest log if it is empty, so there are two.
    for (const zxid of ['1', '100000001']) writeFileSync(join(home(3), `version-2/log.${zxid}`), '');
    await start([3], () => untilLogged(log(3), 'exiting abnormally'));
    await sleep(500);
  },

  async 'leader-paused'({ start, log, running }) {
    await start([1, 2]);
    await start([3]);
    running[2].kill('SIGSTOP');
    await untilLogged(log(3), 'Have quorum');
    running[2].kill('SIGCONT');
    await untilLogged(log(2), SYNCS);
    await sleep(1000);
  },
};

/** Drops what names the machine, the settings that a boot lists, and all but the top of each stack trace. */
function trimmed(text, root) {
  const lines = text.replaceAll(root, '/var/lib/zookeeper').split('\n');
  const isFrame = (line) => /^\tat /.test(line ?? '');
  return lines
    .filter(
      (line, at) =>
        !isFrame(line) || !isFrame(lines[at - 2]) || /\.quorum\.Learner|\.persistence\./.test(line),
    )
    .filter((line) => !/INFO {2}\[main:|Server environment:/.test(line) || BOOT_LINES.test(line))
    .join('\n');
}

async function record(name, fault) {
  const root = mkdtempSync(join(tmpdir(), 'flecheck-fault-'));
  const ports = await freePorts(9);
  const servers = IDS.map((id) => `server.${id}=127.0.0.1:${ports[id - 1]}:${ports[id + 2]}`);
  const [home, log] = [(id) => join(root, `${id}`), (id) => join(root, `${id}.log`)];
  const running = {};
  const start = async (ids, until = () => untilLogged(log(ids[0]), SYNCS), extra = () => ({})) => {
    for (const id of ids) {
      mkdirSync(home(id), { recursive: true });
      const { settings = [], javaFlags } = extra(id);
      running[id] = startServer({
        home: home(id),
        log: log(id),
        id,
        clientPort: ports[id + 5],
        settings: [
          'tickTime=1000',
          'initLimit=10',
          'syncLimit=4',
          'jvm.pause.monitor=true',
          'jvm.pause.warn-threshold.ms=3000',
          ...servers,
          ...settings,
        ],
        javaFlags,
        jars: jars.length > 0 ? jars : undefined,
      });
    }
    await until();
    await untilLogged(log(2), 'Have quorum');
    await sleep(200);
  };
  try {
    await fault({ start, root, home, log, running });
    const texts = IDS.map((id) => trimmed(readFileSync(log(id), 'utf8'), root));
    mkdirSync(join(folder, name), { recursive: true });
    for (const id of IDS) writeFileSync(join(folder, name, `server-${id}.log.gz`), gzipSync(texts[id - 1]));
  } finally {
    await Promise.all(Object.values(running).map(kill));
    rmSync(root, { recursive: true, force: true });
  }
}

const wanted = process.env.FAULTS?.split(',') ?? Object.keys(FAULTS);
for (const name of wanted) await record(name, FAULTS[name]);
