// npm run bench [-- WORD…] runs every benchmark, or those whose file or name has one of the words.
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';

const words = process.argv.slice(2).map((word) => word.toLowerCase());
const files = readdirSync(new URL('.', import.meta.url)).filter((file) => file.endsWith('.bench.js'));

console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.versions.node}\n`);
console.log('| Case | Target | Result | Met |\n|---|---|---|---|');
for (const file of files) {
  for (const { name, target, run } of (await import(`./${file}`)).default) {
    if (words.length > 0 && !words.some((word) => `${file} ${name}`.toLowerCase().includes(word))) continue;
    const { result, met } = await run();
    console.log(`| ${name} | ${target} | ${result} | ${met ? 'yes' : 'NO'} |`);
    if (!met) process.exitCode = 1;
  }
}
