// Whom an action is aimed at: by its scope, by confusion, or by an event that forces it.
#include "base/text.h"
#include "rpg_maker/actions/repertoire.h"

bool tb_rpg_is_for_the_dead(tb_rpg_scope scope)
{
    return scope == TB_RPG_ONE_DEAD_ALLY || scope == TB_RPG_ALL_DEAD_ALLIES;
}

// Where a whole side has a target rate of 0, the engine takes its first member.
static const char *target_rate(tb_rpg_translation *t, const char *u, const char *side)
{
    const char *rate = tb_rpg_property(t, u, "tgr");
    if (!t->repertoire->has_untargetable)
        return rate;
    return tb_rpg_code(t, "max(%s, %s == first(%s) ? 1e-12 : 0)", rate, u, side);
}

static void put_flag(const tb_rpg_translation *t, tb_value *selector, const char *key)
{
    tb_put(t->arena, selector, key, tb_boolean(true));
}

// An actor's target is fixed with its command: the first, unless the player is learned. An enemy draws one as it acts.
static void pick_one(tb_rpg_translation *t, tb_value *selector, const char *side, const char *for_enemies)
{
    const char *is_actor = tb_rpg_is_actor(t, "a");
    tb_rpg_put_text(t, selector, "weight", tb_rpg_code(t, "%s ? b == first(%s) : %s", is_actor, side, for_enemies));
    tb_rpg_put_text(t, selector, "fixed", is_actor);
}

const tb_value *tb_rpg_selector(tb_rpg_translation *t, tb_rpg_scope scope)
{
    if (scope == TB_RPG_NO_SCOPE || scope == TB_RPG_THE_USER)
        return tb_text(t->arena, "self");
    if (scope == TB_RPG_ALL_FOES || scope == TB_RPG_ALL_ALLIES)
        return tb_text(t->arena, scope == TB_RPG_ALL_FOES ? "all_foes" : "all_allies");
    tb_value *selector = tb_object(t->arena);
    if (scope >= TB_RPG_ONE_ALLY)
        tb_rpg_put_text(t, selector, "side", scope == TB_RPG_EVERYONE ? "everyone" : "allies");
    if (tb_rpg_is_for_the_dead(scope))
        put_flag(t, selector, "down");
    if (scope == TB_RPG_ANY_ONE_ALLY || scope == TB_RPG_THE_WHOLE_SIDE)
        tb_rpg_put_text(t, selector, "down", "either");
    if (scope == TB_RPG_ONE_FOE) {
        pick_one(t, selector, "foes", target_rate(t, "b", "foes"));
    } else if (scope == TB_RPG_ONE_ALLY) {
        pick_one(t, selector, "allies", target_rate(t, "b", "allies"));
    } else if (scope == TB_RPG_ANY_ONE_ALLY) {
        pick_one(t, selector, "present(allies)", "0"); // an enemy names no member, and so hits nobody
    } else if (scope == TB_RPG_ONE_DEAD_ALLY) {
        tb_rpg_put_text(t, selector, "fixed", tb_rpg_is_actor(t, "a"));
    } else if (scope <= TB_RPG_FOUR_RANDOM_FOES) {
        tb_rpg_put_text(t, selector, "weight", target_rate(t, "b", "foes"));
        if (scope != TB_RPG_ONE_RANDOM_FOE) {
            tb_rpg_put_number(t, selector, "count", 1 + scope - TB_RPG_ONE_RANDOM_FOE);
            put_flag(t, selector, "replace");
        }
    } else {
        put_flag(t, selector, "all");
    }
    return selector;
}

static const char *share_of_side(tb_rpg_translation *t, const char *side)
{
    return tb_rpg_code(t, "%s / max(sum(%s, %s), 1e-12)", target_rate(t, "b", side), side, target_rate(t, "it", side));
}

// Restriction 1 attacks a foe, 3 an ally, and 2 either with even odds. An actor who has come to since the turn began
// attacks a foe at random.
const tb_value *tb_rpg_confused_selector(tb_rpg_translation *t)
{
    const char *restriction = tb_rpg_property(t, "a", "restriction");
    tb_value *selector = tb_object(t->arena);
    tb_rpg_put_text(t, selector, "side", "everyone");
    tb_rpg_put_text(t, selector, "weight",
                    tb_rpg_code(t, "%s == %s ? (%s >= 2) * %s : (%s <= 2) * %s", tb_rpg_is_actor(t, "a"),
                                tb_rpg_is_actor(t, "b"), restriction, share_of_side(t, "allies"), restriction,
                                share_of_side(t, "foes")));
    return selector;
}

// The member of that index if it qualifies, or else the first who does. `among` is a side's function, such as "fallen".
static const char *member_of(tb_rpg_translation *t, const char *among, const char *side, const char *index)
{
    const char *name = tb_rpg_code(t, "%s_%s_at", among, side);
    tb_rpg_shared(t, tb_rpg_code(t, "%s(n)", name),
                  tb_rpg_code(t, "u = first(%s(%s), %s == n); u != nobody ? u : first(%s(%s))", among, side,
                              tb_rpg_property(t, "it", "index"), among, side));
    return tb_rpg_code(t, "%s(%s)", name, index);
}

static const char *forced_target_in(tb_rpg_translation *t, tb_rpg_scope scope, const char *side, int target)
{
    const char *among = scope == TB_RPG_ONE_DEAD_ALLY  ? "fallen"
                        : scope == TB_RPG_ANY_ONE_ALLY ? "present"
                                                       : "standing";
    if (target == TB_RPG_LAST_TARGET) {
        t->repertoire->keeps_last_target = true;
        return member_of(t, among, side, "user.last_target");
    }
    if (target >= 0)
        return member_of(t, among, side, tb_rpg_code(t, "%d", target));
    if (scope == TB_RPG_ONE_DEAD_ALLY)
        return tb_rpg_code(t, "pick(fallen(%s))", side);
    return tb_rpg_code(t, "pick(%s, %s)", side, target_rate(t, "it", side));
}

bool tb_rpg_needs_choice_of_target(tb_rpg_scope scope)
{
    return scope == TB_RPG_ONE_FOE || scope == TB_RPG_ONE_ALLY || scope == TB_RPG_ONE_DEAD_ALLY ||
           scope == TB_RPG_ANY_ONE_ALLY;
}

const char *tb_rpg_force_action(tb_rpg_translation *t, const char *u, int skill, int target)
{
    const tb_rpg_usable *usable = tb_rpg_usable_of(t, TB_RPG_SKILLS, skill);
    if (!usable)
        return tb_rpg_code(t, "interrupt(%s)", u);
    if (!tb_rpg_needs_choice_of_target(usable->scope))
        return tb_rpg_code(t, "interrupt(%s); use(%s, '%s')", u, u, usable->name);
    const char *way = target == TB_RPG_LAST_TARGET ? "last" : target < 0 ? "random" : tb_rpg_code(t, "%d", target + 1);
    const char *name = tb_rpg_code(t, "force_%s_on_%s", usable->name, way);
    bool is_hostile = usable->scope == TB_RPG_ONE_FOE;
    const char *aim = tb_rpg_either_of(t, tb_rpg_is_actor(t, "user"),
                                       forced_target_in(t, usable->scope, is_hostile ? "enemy" : "player", target),
                                       forced_target_in(t, usable->scope, is_hostile ? "player" : "enemy", target));
    tb_rpg_shared(t, tb_rpg_code(t, "%s(user)", name),
                  tb_rpg_code(t, "interrupt(user); use(user, '%s', %s)", usable->name, aim));
    return tb_rpg_code(t, "%s(%s)", name, u);
}
