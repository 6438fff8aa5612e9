// The baseline: the plain duel as a game programmer would write it for one game, in plain scalar C.
// usage: duel FIGHTS    prints the win rate and the seconds taken
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static uint64_t counter = 1;

static double draw(void) // SplitMix64
{
    uint64_t z = counter += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return (double)((z ^ z >> 31) >> 11) * 0x1p-53;
}

static int vary(double amount, double crit)
{
    amount *= 0.8 + 0.4 * draw();
    return (int)floor((crit > 0 && draw() < crit ? 2 * amount : amount) + 0.5);
}

static bool duel(void)
{
    int player = 100, enemy = 140;
    for (int turn = 0; turn < 200; turn++) {
        if (draw() < 0.9) {
            enemy -= vary(12, 0.1);
            if (enemy <= 0)
                return true;
        }
        if (draw() < 0.85) {
            player -= vary(9, 0.05);
            if (player <= 0)
                return false;
        }
    }
    return false;
}

int main(int argc, char **argv)
{
    if (argc != 2)
        return 2;
    long fights = strtol(argv[1], NULL, 10), wins = 0;
    clock_t start = clock();
    for (long i = 0; i < fights; i++)
        wins += duel();
    printf("%f %f\n", (double)wins / (double)fights, (double)(clock() - start) / CLOCKS_PER_SEC);
    return 0;
}
