// Prints the programs that a scenario compiles to. It reads the scenario, or a request that has one, on standard input.
#include <stdio.h>

#include "base/memory.h"
#include "base/text.h"
#include "games/adventure/adventure.h"
#include "games/battle/battle.h"
#include "games/contest/contest.h"
#include "json/json.h"

static void print(const char *title, const tb_program *program, tb_arena *arena)
{
    if (program->node_count)
        printf("# %s\n%s", title, tb_dump_program(program, arena));
}

static void print_battle(const tb_battle *battle, tb_arena *arena)
{
    tb_program program = tb_prune(&battle->machine.builder.program, (tb_pruning){0}, arena);
    print("battle", &program, arena);
    for (int i = 0; i < battle->model.measure_count; i++)
        printf("# output %d is %s\n", i, battle->model.measures[i].name);
}

static void print_story(const tb_story *story, tb_arena *arena)
{
    static const char *const grades[TB_GRADES] = {"on_success", "on_partial", "on_failure"};
    print("check", &story->check.program, arena);
    for (const tb_story_option *option = story->options; option < story->options + story->option_count; option++) {
        print(tb_path_key(arena, option->path, "when"), &option->is_open.program, arena);
        print(tb_format(arena, "%s: ability, modifier, difficulty", option->path), &option->terms.program, arena);
        for (int grade = 0; grade < TB_GRADES; grade++)
            print(tb_path_key(arena, option->path, grades[grade]), &option->transitions[grade]->values.program, arena);
    }
}

static void print_expression(const tb_contest_expression *expression, tb_arena *arena)
{
    if (expression->formula)
        print(expression->formula->path, &expression->program, arena);
}

static void print_contest(const tb_contest_rules *rules, tb_arena *arena)
{
    for (int i = 0; i < rules->match_value_count; i++)
        print_expression(&rules->match_values[i].expression, arena);
    print_expression(&rules->score, arena);
    for (int i = 0; i < rules->card_count; i++)
        print_expression(&rules->cards[i].worth, arena);
    for (int i = 0; i < rules->character_count; i++)
        print_expression(&rules->characters[i].prefers, arena);
}

int main(void)
{
    tb_arena *arena = tb_arena_new();
    tb_error error = {0};
    char *text = TB_ARRAY(arena, char, TB_JSON_MOST_BYTES + 1);
    const tb_value *read = tb_json_parse(text, fread(text, 1, TB_JSON_MOST_BYTES + 1, stdin), arena, &error);
    const tb_value *scenario = read && tb_get(read, "scenario") ? tb_get(read, "scenario") : read;
    tb_model *model = scenario ? tb_model_compile(scenario, (tb_model_options){0}, &error) : NULL;
    if (!model)
        fprintf(stderr, "%s: %s\n", error.path, error.detail);
    else if (model->kind == &tb_battle_kind)
        print_battle((const tb_battle *)model, arena);
    else if (model->kind == &tb_adventure_kind)
        print_story(&((const tb_adventure *)model)->story, arena);
    else if (model->kind == &tb_contest_kind)
        print_contest(&((const tb_contest *)model)->rules, arena);
    tb_model_free(model);
    tb_arena_free(arena);
    return tb_failed(&error);
}
