// A card draft for four. Each is dealt a pack, keeps one card and passes the rest to the left, until the packs are
// empty. A card scores its value, and n cards of one colour score n * n more. Seats are drawn by lot.
//
// A drafter takes the card that would add most to its score, plus its `taste` for that colour. With the chance
// `whim` it takes any card.
import { serve } from './adapter.mjs';

const colours = ['red', 'green', 'blue', 'gold'];

function shuffled(items, random) {
  const result = [...items];
  for (let i = result.length - 1; i > 0; i--) {
    const j = Math.floor(random() * (i + 1));
    [result[i], result[j]] = [result[j], result[i]];
  }
  return result;
}

function gain(seat, card) {
  return card.value + 2 * seat.held[card.colour] + 1;
}

// Both numbers are always drawn, so that a change of `whim` leaves the later luck in place.
function choose(seat, pack, random) {
  const [roll, any] = [random(), Math.floor(random() * pack.length)];
  const appeal = pack.map((card) => gain(seat, card) + (seat.taste?.[card.colour] ?? 0));
  return roll < seat.whim ? any : appeal.indexOf(Math.max(...appeal));
}

function draft({ drafters, pack_size: packSize, highest_value: highestValue }, random, log) {
  const seats = shuffled(Object.entries(drafters), random).map(([name, drafter]) => ({
    ...drafter,
    name,
    points: 0,
    held: Object.fromEntries(colours.map((colour) => [colour, 0])),
  }));
  const deal = () => ({
    colour: colours[Math.floor(random() * colours.length)],
    value: 1 + Math.floor(random() * highestValue),
  });
  const packs = seats.map(() => Array.from({ length: packSize }, deal));
  for (let pick = 0; pick < packSize; pick++) {
    seats.forEach((seat, place) => {
      const pack = packs[(place + pick) % packs.length];
      const [card] = pack.splice(choose(seat, pack, random), 1);
      seat.points += gain(seat, card);
      seat.held[card.colour]++;
      log?.push(`${seat.name} takes the ${card.colour} ${card.value}, and has ${seat.points} points.`);
    });
  }
  const rankOf = (seat) => 1 + seats.filter((other) => other.points > seat.points).length;
  const player = seats.find((seat) => seat.name === 'player');
  return {
    win: seats.every((seat) => seat === player || seat.points < player.points),
    points: player.points,
    seats: seats.map((seat) => ({ name: seat.name, rank: rankOf(seat), points: seat.points })),
  };
}

serve(draft, 'draft-1');
