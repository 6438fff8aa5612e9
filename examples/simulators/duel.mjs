// A duel: the two take turns, and a blow that lands deals from 1 to `atk`.
import { serve } from './adapter.mjs';

function battle({ player, enemy }, random, log) {
  const blow = (unit) => (random() < unit.acc ? 1 + Math.floor(random() * unit.atk) : 0);
  let ours = player.hp;
  let theirs = enemy.hp;
  for (let turns = 1; ; turns++) {
    theirs -= blow(player);
    log?.push(`Turn ${turns}: the enemy has ${theirs} HP.`);
    if (theirs <= 0) return { win: true, turns, hp_left: ours };
    ours -= blow(enemy);
    log?.push(`Turn ${turns}: the player has ${ours} HP.`);
    if (ours <= 0) return { win: false, turns };
  }
}

serve(battle, 'duel-1');
