// What may happen to a strike before it lands: a counterattack, a reflection or a substitute. One status, which every
// battler holds, tries them in the engine's order, and costs nothing where the rates are 0.
#include "base/text.h"
#include "rpg_maker/actions/repertoire.h"

static const char status_name[] = "reactions";

static bool anyone_has(tb_rpg_translation *t, const char *property)
{
    return !tb_same_text(tb_rpg_property(t, "a", property), "0");
}

bool tb_rpg_may_be_turned_back(tb_rpg_translation *t, const tb_rpg_usable *usable)
{
    return usable->hit_type != TB_RPG_CERTAIN && anyone_has(t, usable->hit_type == TB_RPG_PHYSICAL ? "cnt" : "mrf");
}

bool tb_rpg_is_reflected_drain(tb_rpg_translation *t, const tb_rpg_usable *usable)
{
    bool drains = usable->damage_type == TB_RPG_HP_DRAIN || usable->damage_type == TB_RPG_MP_DRAIN;
    bool is_early_mv = !tb_rpg_is_mz(t) && t->project->version && t->project->version < 10300;
    return drains && !is_early_mv && usable->hit_type == TB_RPG_MAGICAL && anyone_has(t, "mrf");
}

// Once a drain has been reflected, the rest of that use feeds whoever reflected it.
const char *tb_rpg_drainer(tb_rpg_translation *t, const tb_rpg_usable *usable)
{
    if (!tb_rpg_is_reflected_drain(t, usable))
        return "a";
    if (!t->repertoire->keeps_reflector)
        tb_rpg_put_text(t, t->fight, "drainer", "nobody");
    t->repertoire->keeps_reflector = true;
    return "fight.drainer";
}

static const char *counterattack(tb_rpg_translation *t)
{
    const tb_rpg_ids *skills = &t->repertoire->attack_skills;
    const char *script = "";
    for (int i = 0; i < skills->count; i++) {
        const char *strike = tb_rpg_code(t, "strike(a, b, '%s')", tb_rpg_use_skill(t, skills->items[i]));
        const char *test = skills->count > 1 ? tb_rpg_code(t, "attack == %d", skills->items[i]) : "1";
        script = tb_rpg_then(t, script, tb_rpg_only_if(t, test, strike));
    }
    const char *choice = skills->count > 1
                             ? tb_rpg_code(t, "attack = max(%s, 1)", tb_rpg_trait(t, "a", TB_RPG_TRAIT_ATTACK_SKILL, 0))
                             : "";
    return tb_rpg_then(t, "cancel()", tb_rpg_then(t, choice, script));
}

static const char *is_of_type(const tb_rpg_translation *t, tb_rpg_hit_type type)
{
    if (!t->repertoire->has_hit_type[type])
        return "0";
    return type == TB_RPG_PHYSICAL  ? "tagged('physical')"
           : type == TB_RPG_MAGICAL ? "tagged('magical')"
                                    : "tagged('certain')";
}

static const char *on_targeted(tb_rpg_translation *t)
{
    const char *script = "";
    if (anyone_has(t, "cnt")) {
        const char *counter = counterattack(t);
        const char *test =
            tb_rpg_both(t, is_of_type(t, TB_RPG_PHYSICAL), tb_rpg_roll_for(t, tb_rpg_property(t, "a", "cnt")));
        script = tb_rpg_only_if(t, tb_rpg_both(t, test, tb_rpg_property(t, "a", "can_move")), counter);
    }
    const char *reflects =
        tb_rpg_both(t, is_of_type(t, TB_RPG_MAGICAL), tb_rpg_roll_for(t, tb_rpg_property(t, "a", "mrf")));
    const char *reflection = t->repertoire->keeps_reflector ? "fight.drainer = a; redirect(b)" : "redirect(b)";
    script = tb_rpg_then(t, script, tb_rpg_only_if(t, reflects, reflection));
    if (t->repertoire->keeps_last_target)
        script = tb_rpg_then(t, script, tb_rpg_code(t, "b.last_target = %s", tb_rpg_property(t, "a", "index")));
    return script;
}

static const char *intercept(tb_rpg_translation *t)
{
    const char *test =
        tb_rpg_both(t, tb_rpg_negation(t, is_of_type(t, TB_RPG_CERTAIN)), tb_rpg_property(t, "a", "substitute"));
    if (tb_rpg_is_mz_since(t, 10801))
        test = tb_rpg_both(t, test, "a != target"); // before that, a dying substitute kept a later one from stepping in
    return tb_rpg_only_if(t, tb_rpg_both(t, test, tb_rpg_property(t, "target", "dying")), "redirect(a)");
}

static void give_status(const tb_rpg_translation *t, tb_value *block)
{
    int place = 0;
    while (place < block->count && !tb_same_text(block->keys[place], "statuses"))
        place++;
    tb_value *statuses = place < block->count ? tb_copy_shallow(t->arena, block->items[place]) : tb_list(t->arena);
    tb_append(t->arena, statuses, tb_text(t->arena, status_name));
    if (place < block->count)
        tb_replace(t->arena, block, place, statuses);
    else
        tb_put(t->arena, block, "statuses", statuses);
}

void tb_rpg_put_reactions(tb_rpg_translation *t)
{
    tb_value *status = tb_object(t->arena);
    tb_rpg_put_text(t, status, "on_targeted", on_targeted(t));
    tb_rpg_put_text(t, status, "intercept", intercept(t));
    if (!status->count)
        return;
    tb_put(t->arena, t->statuses, status_name, status);
    for (int i = 0; i < t->repertoire->block_count; i++) {
        give_status(t, t->repertoire->blocks[i]);
        if (t->repertoire->keeps_last_target)
            tb_rpg_put_number(t, t->repertoire->blocks[i], "last_target", 0);
    }
}
