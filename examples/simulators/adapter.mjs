// Lets Tenbin play a JavaScript or TypeScript game: serve((params, random) => ({ win, turns }), 'v1').
import { createInterface } from 'node:readline';

// Numbers from 0 up to 1, which depend on the seed alone.
function generator(seed) {
  let state = seed;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}

// JSON would turn these into null, which stands for a field that the trial does not have.
function requireFinite(result) {
  for (const name in result) {
    if (typeof result[name] === 'number' && !Number.isFinite(result[name])) throw Error(`${name} is ${result[name]}`);
  }
}

// `play` must leave `params` as it is. For a replay it is also given a list, to which it may add sentences.
export function serve(play, version) {
  createInterface({ input: process.stdin }).on('line', (line) => {
    const { params, seeds, log: wantsLog } = JSON.parse(line);
    const given = JSON.stringify(params);
    const results = seeds.map((seed) => {
      const log = wantsLog ? [] : undefined;
      const result = play(params, generator(seed), log);
      requireFinite(result);
      return log ? { ...result, log } : result;
    });
    if (JSON.stringify(params) !== given) throw Error('a trial changed params; change a copy instead');
    console.log(JSON.stringify({ tenbin: 1, version, results }));
  });
}
