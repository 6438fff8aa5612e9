// Duels whose figures have a closed form.

// One hit kills and the player strikes first, so with accuracies p and 1/2 the player wins 2p / (1 + p) of fights.
export const coinFlips = { player: { hp: 1, atk: 9, acc: 0.5 }, enemy: { hp: 1, atk: 9, acc: 0.5 } };
// No chance at all: the player strikes five times before falling, and so beats 50 HP but not 51.
export const clockwork = { player: { hp: 50, atk: 10, variance: 0 }, enemy: { hp: 30, atk: 10, variance: 0 } };
