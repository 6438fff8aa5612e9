// The 4v4 of scenarios/party.json as a game programmer would write it for that one fight, in plain scalar C.
// usage: party FIGHTS    prints the win rate and the seconds taken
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

// In turn order: even places are the player's side.
enum { UNITS = 8 };
static const struct {
    int hp, atk, def;
    bool stings, mends;
} units[UNITS] = {{120, 22, 10, 0, 0}, {90, 20, 6, 1, 0},  {80, 28, 4, 0, 0}, {130, 24, 8, 0, 0},
                  {90, 18, 6, 1, 0},   {110, 26, 6, 0, 0}, {85, 12, 6, 0, 1}, {150, 22, 10, 0, 0}};

static int weakest(const int *hp, int side, bool only_hurt)
{
    int found = -1;
    for (int i = side; i < UNITS; i += 2)
        if (hp[i] > 0 && (!only_hurt || hp[i] * 2 < units[i].hp) && (found < 0 || hp[i] < hp[found]))
            found = i;
    return found;
}

static int any_hero(const int *hp, int standing)
{
    int i = 0;
    for (int skip = (int)(draw() * standing); hp[i] <= 0 || skip--;)
        i += 2;
    return i;
}

static bool party(void)
{
    int hp[UNITS], poison[UNITS] = {0}, standing[2] = {4, 4};
    for (int i = 0; i < UNITS; i++)
        hp[i] = units[i].hp;
    for (int step = 0; step < 200 * UNITS && standing[0] && standing[1]; step++) {
        int a = step % UNITS, side = a % 2, b;
        if (hp[a] <= 0)
            continue;
        if (poison[a] && (poison[a]--, hp[a] -= 5) <= 0) {
            standing[side]--;
        } else if (units[a].mends && (b = weakest(hp, side, true)) >= 0) {
            hp[b] += vary(20, 0);
            hp[b] = hp[b] > units[b].hp ? units[b].hp : hp[b];
        } else if (draw() < 0.9) {
            b = side ? any_hero(hp, standing[0]) : weakest(hp, 1, false);
            standing[!side] -= (hp[b] -= vary(units[a].atk - units[b].def / 2.0, 0.1)) <= 0;
            if (units[a].stings && draw() < 0.3)
                poison[b] = 3;
        }
    }
    return !standing[1];
}

int main(int argc, char **argv)
{
    if (argc != 2)
        return 2;
    long fights = strtol(argv[1], NULL, 10), wins = 0;
    clock_t start = clock();
    for (long i = 0; i < fights; i++)
        wins += party();
    printf("%f %f\n", (double)wins / fights, (double)(clock() - start) / CLOCKS_PER_SEC);
}
