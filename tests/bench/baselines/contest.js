// The contest of scenarios/contest.json as a game's own test script would play it. Prints the rate and the seconds.
"use strict";

const { items, scenes, rounds, shelf: shelfSize, picks, hand } = require("../scenarios/contest.json");

const stock = items.flatMap((item) => Array(item.count).fill(item));
const scoreOf = (item, scene) => item.quality + (item.color === scene.color ? 3 : 0);
const cards = { plain: () => 0, sr: (scene) => (scene.color === "red" ? 1 : 0), ssr: () => 1 };
const deck = [...Array(10).fill("plain"), "sr", "ssr"];
const player = { prefers: scoreOf, mistakes: 0.4, deck: Array(12).fill("plain") };
const characters = [
  player,
  { prefers: (item) => (item.color === "red" ? 1 : 0), mistakes: 0, deck },
  { prefers: (item) => item.trend, mistakes: 0, deck },
  { prefers: (item) => item.quality, mistakes: 0, deck },
];

const below = (count) => Math.floor(Math.random() * count);

function shuffled(list) {
  const copy = list.slice();
  for (let i = copy.length - 1; i > 0; i--) {
    const j = below(i + 1);
    [copy[i], copy[j]] = [copy[j], copy[i]];
  }
  return copy;
}

function choose(character, shelf, scene) {
  if (Math.random() < character.mistakes) return below(shelf.length);
  let best = 0;
  let highest = -Infinity;
  for (let i = 0; i < shelf.length; i++) {
    const liking = character.prefers(shelf[i], scene);
    if (liking > highest) {
      best = i;
      highest = liking;
    }
  }
  return best;
}

function playRound(seats, round) {
  const scene = scenes[below(scenes.length)];
  const shelf = shuffled(stock).slice(0, shelfSize);
  for (const seat of seats) seat.score = 0;
  for (let turn = 0; turn < picks * seats.length; turn++) {
    const seat = seats[(round + turn) % seats.length];
    seat.score += scoreOf(shelf.splice(choose(seat.character, shelf, scene), 1)[0], scene);
  }
  for (const seat of seats)
    for (const card of shuffled(seat.character.deck).slice(0, hand)) seat.score += cards[card](scene);
  for (const seat of seats) {
    seat.points += seats.length - 1 - seats.filter((other) => other.score > seat.score).length;
    seat.total += seat.score;
  }
}

function playerWins() {
  const seats = shuffled(characters).map((character) => ({ character, score: 0, points: 0, total: 0 }));
  for (let round = 0; round < rounds; round++) playRound(seats, round);
  const own = seats.find((seat) => seat.character === player);
  return seats.every((seat) => seat === own || (own.points - seat.points || own.total - seat.total) > 0);
}

const matches = Number(process.argv[2]);
const start = process.hrtime.bigint();
let wins = 0;
for (let match = 0; match < matches; match++) wins += playerWins() ? 1 : 0;
console.log(wins / matches, Number(process.hrtime.bigint() - start) / 1e9);
