// Common events, and their reservation by skills and items. A reserved event runs once the action is over: in MV only
// the last, and in MZ each in its order.
//
// A troop's scripts name only the events that its fights might reserve. Each also has a value, `event5_was_reserved`,
// by which the compiler can tell that a fight never runs it, as when the skill is of a higher level.
#include "base/memory.h"
#include "base/text.h"
#include "rpg_maker/events/state.h"

enum { DEEPEST_CALLS = 24, MOST_RESERVABLE = 256, LONGEST_QUEUE = 8, ATTACK = 1, GUARD = 2 };

tb_rpg_event tb_rpg_common_event(tb_rpg_translation *t, int id)
{
    tb_rpg_events *events = t->events;
    const tb_value *row = tb_rpg_row(t->project, TB_RPG_COMMON_EVENTS, id);
    if (!row)
        return (tb_rpg_event){.script = ""};
    tb_rpg_common_event_record *record = &events->common_events[id];
    if (record->event.script || record->is_open || events->depth == DEEPEST_CALLS)
        return record->event;
    record->is_open = true;
    events->depth++;
    tb_rpg_site site = {tb_rpg_code(t, "common_event%d", id), tb_rpg_place(t, TB_RPG_COMMON_EVENTS, id)};
    record->event = tb_rpg_translate_event(t, tb_rpg_list(row, "list"), site, TB_RPG_ANY_TROOP);
    events->depth--;
    return record->event;
}

// A list that has grown past the limit stands for too many.
static void note(tb_rpg_translation *t, tb_rpg_ids *ids, int id)
{
    tb_rpg_spend(t, ids->count / 16);
    for (int i = 0; i < ids->count; i++)
        if (ids->items[i] == id)
            return;
    if (ids->count <= MOST_RESERVABLE)
        *TB_PUSH(t->arena, ids->items, ids->count) = id;
}

void tb_rpg_include_event(tb_rpg_translation *t, tb_rpg_event *event, tb_rpg_event part)
{
    event->effects |= part.effects;
    for (int i = 0; i < part.reserves.count; i++)
        note(t, &event->reserves, part.reserves.items[i]);
    for (int i = 0; i < part.forms.count; i++)
        note(t, &event->forms, part.forms.items[i]);
}

void tb_rpg_note_usable_events(tb_rpg_translation *t, tb_rpg_ids *events, const tb_value *usable)
{
    const tb_value *effects = tb_rpg_list(usable, "effects");
    for (int i = 0; i < effects->count && tb_rpg_spend(t, 1); i++)
        if (tb_rpg_integer(effects->items[i], "code") == TB_RPG_EFFECT_COMMON_EVENT)
            note(t, events, tb_rpg_integer(effects->items[i], "dataId"));
}

static void note_skill(tb_rpg_translation *t, tb_rpg_ids *events, int id)
{
    const tb_value *skill = tb_rpg_row(t->project, TB_RPG_SKILLS, id);
    if (tb_rpg_is_for_battle(skill) || id == ATTACK)
        tb_rpg_note_usable_events(t, events, skill);
}

void tb_rpg_note_enemy_events(tb_rpg_translation *t, tb_rpg_ids *events, int enemy)
{
    const tb_value *actions = tb_rpg_list(tb_rpg_row(t->project, TB_RPG_ENEMIES, enemy), "actions");
    for (int i = 0; i < actions->count && tb_rpg_spend(t, 1); i++)
        note_skill(t, events, tb_rpg_integer(actions->items[i], "skillId"));
}

void tb_rpg_note_form(tb_rpg_translation *t, tb_rpg_event *event, int enemy)
{
    if (tb_rpg_row(t->project, TB_RPG_ENEMIES, enemy))
        note(t, &event->forms, enemy);
    tb_rpg_note_enemy_events(t, &event->reserves, enemy);
}

static void note_skills(tb_rpg_translation *t, tb_rpg_ids *events, tb_rpg_ids skills)
{
    for (int i = 0; i < skills.count; i++)
        note_skill(t, events, skills.items[i]);
}

static void note_item(tb_rpg_translation *t, tb_rpg_ids *events, int id)
{
    const tb_value *item = tb_rpg_row(t->project, TB_RPG_ITEMS, id);
    if (tb_rpg_is_for_battle(item))
        tb_rpg_note_usable_events(t, events, item);
}

static tb_rpg_ids events_of_party(tb_rpg_translation *t)
{
    const tb_rpg_usage *usage = &t->events->usage;
    tb_rpg_ids events = {0};
    note_skill(t, &events, ATTACK);
    note_skill(t, &events, GUARD);
    for (int i = 0; i < t->party_count; i++)
        note_skills(t, &events, tb_rpg_actor_skills(t, t->party[i]));
    note_skills(t, &events, tb_rpg_trait_ids(t, TB_RPG_TRAIT_ADD_SKILL));
    for (int id = 1; id < TB_RPG_MOST_VALUES; id++) {
        if (usage->gained_skills[id])
            note_skill(t, &events, id);
        if (usage->gained_items[id])
            note_item(t, &events, id);
    }
    for (int i = 0; i < t->options->items.count; i++)
        note_item(t, &events, t->options->items.items[i].id);
    return events;
}

static int queue_length(const tb_rpg_translation *t)
{
    int length = t->events->usage.most_event_effects + (t->events->usage.forces ? 3 : 0);
    return !tb_rpg_is_mz(t) || length < 1 ? 1 : length < LONGEST_QUEUE ? length : LONGEST_QUEUE;
}

static const char *place_in_queue(tb_rpg_translation *t, int place)
{
    return tb_rpg_fight_value(t, place ? tb_rpg_code(t, "reserved_event%d", place + 1) : "reserved_event");
}

static const char *joining_the_queue(tb_rpg_translation *t, int id)
{
    if (queue_length(t) == 1)
        return tb_rpg_code(t, "%s = %d", place_in_queue(t, 0), id);
    if (!t->events->has_queue) {
        tb_rpg_site site = {"reserved_events", tb_rpg_table_name(TB_RPG_COMMON_EVENTS)};
        const char *body = "";
        for (int i = 0; i < queue_length(t); i++)
            body = tb_rpg_code(t, "%sif (%s == 0) { %s = id } else ", body, place_in_queue(t, i), place_in_queue(t, i));
        const char *what = tb_message(t->arena, "more than %d common events waiting at once", queue_length(t));
        tb_rpg_define(t, "reserve_event(id)",
                      tb_rpg_code(t, "%s{ %s }", body, tb_rpg_refuse_if_reached(t, site, what, "commands")));
        t->events->has_queue = true;
    }
    return tb_rpg_code(t, "reserve_event(%d)", id);
}

static const char *was_reserved(tb_rpg_translation *t, int id)
{
    return tb_rpg_fight_value(t, tb_rpg_code(t, "event%d_was_reserved", id));
}

// In MV even one that does not exist takes the place of another.
const char *tb_rpg_reserve_common_event(tb_rpg_translation *t, int id)
{
    if (!tb_rpg_row(t->project, TB_RPG_COMMON_EVENTS, id))
        return tb_rpg_is_mz(t) ? "" : joining_the_queue(t, 0);
    return tb_rpg_code(t, "%s; %s = 1", joining_the_queue(t, id), was_reserved(t, id));
}

// Adds to the event those of its `reserves` from `first` on, and what they reserve in turn.
static const char *cases_from(tb_rpg_translation *t, tb_rpg_event *event, int first, const char *name)
{
    tb_rpg_block block = {0};
    for (int i = first; i < event->reserves.count; i++) {
        int id = event->reserves.items[i];
        tb_rpg_event reserved = tb_rpg_common_event(t, id);
        tb_rpg_include_event(t, event, reserved);
        if (*reserved.script)
            tb_rpg_add(t, &block,
                       tb_rpg_when(t,
                                   tb_rpg_code(t, "%s && %s == %d", was_reserved(t, id),
                                               tb_rpg_fight_value(t, "running_event"), id),
                                   reserved.script));
    }
    return tb_rpg_named_script(t, name, tb_rpg_block_text(t, block));
}

tb_rpg_event tb_rpg_reserved_events(tb_rpg_translation *t, tb_rpg_event troop_events, tb_rpg_site troop)
{
    tb_rpg_event *of_party = &t->events->of_party, event = {.script = ""};
    if (!of_party->script) {
        of_party->reserves = events_of_party(t);
        of_party->script = cases_from(t, of_party, 0, "party_events");
    }
    tb_rpg_include_event(t, &event, *of_party);
    tb_rpg_include_event(t, &event, (tb_rpg_event){.reserves = troop_events.reserves});
    if (!event.reserves.count)
        return event;
    const char *own = cases_from(t, &event, of_party->reserves.count, tb_rpg_code(t, "%s_events", troop.id));
    const char *cases = event.reserves.count > MOST_RESERVABLE ? tb_rpg_too_large(t, troop)
                                                               : tb_rpg_join(t, of_party->script, "; ", own);
    tb_rpg_block block = {0};
    if (*cases)
        tb_rpg_add(t, &block, tb_rpg_code(t, "%s = %s", tb_rpg_fight_value(t, "running_event"), place_in_queue(t, 0)));
    for (int i = 0; i < queue_length(t); i++)
        tb_rpg_add(
            t, &block,
            tb_rpg_code(t, "%s = %s", place_in_queue(t, i), i + 1 < queue_length(t) ? place_in_queue(t, i + 1) : "0"));
    tb_rpg_add(t, &block, tb_rpg_join(t, cases, "; ", *cases ? "fight.running_event = 0" : ""));
    event.effects |= queue_length(t) > 1 ? TB_RPG_QUEUES : 0;
    event.script = tb_rpg_named_script(t, tb_rpg_code(t, "%s_next_event", troop.id), tb_rpg_block_text(t, block));
    return event;
}
