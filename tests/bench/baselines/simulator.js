// A simulator whose trial is a fixed amount of arithmetic.
// usage: node simulator.js            speaks the protocol
//        node simulator.js STEPS N    prints the seconds that N trials of so many steps take by themselves
function play({ steps }, seed) {
  let state = seed | 1;
  for (let i = 0; i < steps; i++) {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
  }
  return { win: state > 0, turns: state & 15, hp_left: (state >>> 8) & 255 };
}

function seconds(steps, trials) {
  const start = process.hrtime.bigint();
  let wins = 0;
  for (let seed = 0; seed < trials; seed++) wins += play({ steps }, seed * 2654435761).win;
  return wins && Number(process.hrtime.bigint() - start) / 1e9;
}

if (process.argv.length > 2) {
  const [steps, trials] = process.argv.slice(2).map(Number);
  seconds(steps, 2000);
  console.log(seconds(steps, trials));
} else {
  require('readline')
    .createInterface({ input: process.stdin })
    .on('line', (line) => {
      const { params, seeds } = JSON.parse(line);
      console.log(JSON.stringify({ tenbin: 1, results: seeds.map((seed) => play(params, seed)) }));
    });
}
