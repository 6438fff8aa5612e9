// Finds the enemy HP at which the player wins 70% of fights, with libtenbin alone.
#include <stdio.h>

#include <tenbin/analysis.h>

static const tb_value *unit(tb_arena *arena, double hp, double attack, double accuracy, double critical)
{
    tb_value *stats = tb_object(arena);
    tb_put(arena, stats, "hp", tb_number(arena, hp));
    tb_put(arena, stats, "atk", tb_number(arena, attack));
    tb_put(arena, stats, "acc", tb_number(arena, accuracy));
    tb_put(arena, stats, "crit", tb_number(arena, critical));
    return stats;
}

int main(void)
{
    tb_arena *arena = tb_arena_new();
    tb_value *scenario = tb_object(arena), *request = tb_object(arena);
    tb_put(arena, scenario, "player", unit(arena, 100, 12, 0.9, 0.1));
    tb_put(arena, scenario, "enemy", unit(arena, 140, 9, 0.85, 0.05));
    tb_put(arena, request, "scenario", scenario);
    tb_put(arena, request, "target", tb_number(arena, 0.7));

    tb_analysis_options options = tb_analysis_defaults();
    tb_runtime runtime = tb_runtime_defaults();
    tb_error error = {0};
    const tb_value *answer = tb_analyse("tune", request, &options, &runtime, arena, &error);
    if (answer)
        printf("enemy.hp %g\n", tb_get(tb_get(answer, "values"), "enemy.hp")->number);
    else
        (void)fprintf(stderr, "%s: %s\n", error.path, error.detail);
    tb_arena_free(arena);
    return tb_failed(&error);
}
