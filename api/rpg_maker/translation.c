#include "rpg_maker/translation.h"

const tb_value *tb_rpg_translate(const tb_rpg_project *project, const tb_rpg_options *options, tb_arena *arena,
                                 tb_error *error)
{
    tb_rpg_translation t = {arena, error, project, options, .scenario = tb_object(arena), .coverage = tb_object(arena)};
    tb_rpg_put_text(&t, t.scenario, "name", tb_rpg_text(project->system, "gameTitle"));
    tb_value *answer = tb_object(arena);
    tb_put(arena, answer, "scenario", t.scenario);
    tb_put(arena, answer, "coverage", t.coverage);
    return answer;
}
