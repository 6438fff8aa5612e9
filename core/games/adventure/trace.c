// What follows from the shape of a story, whoever plays it: which events can be reached, and which slots still matter
// at each.
#include "base/memory.h"
#include "games/adventure/story.h"

static bool spread_liveness(tb_story *story, const tb_way *way)
{
    tb_slot_set *live = &story->events[way->event].live;
    bool grew = tb_add_slots(live, &way->is_open.reads);
    grew |= tb_add_slots(live, &way->terms.reads);
    grew |= tb_add_slots(live, &story->check.reads);
    for (int grade = 0; grade < TB_GRADES; grade++) {
        const tb_sequel *sequel = way->sequels[grade];
        grew |= tb_add_slots(live, &sequel->values.reads);
        grew |= sequel->go >= 0 && tb_add_slots(live, &story->events[sequel->go].live);
    }
    return grew;
}

// A `when` that fails here is left for play to report, if it gets that far.
static bool is_open_at_the_start(const tb_story *story, const tb_way *way, tb_evaluation_context *runner)
{
    double is_open = 0;
    runner->error->code[0] = '\0';
    return !tb_run_routine(runner, &way->is_open, story->player->start, 0, &is_open) || is_open != 0;
}

static void take(tb_story *story, const tb_way *way, tb_slot_set *unsettled)
{
    for (int grade = 0; grade < TB_GRADES; grade++) {
        const tb_sequel *sequel = way->sequels[grade];
        for (int i = 0; i < sequel->count; i++)
            tb_add_slot(unsettled, sequel->slots[i]);
        if (sequel->go >= 0)
            story->events[sequel->go].is_reachable = true;
    }
}

// A way that starts shut stays so until something that it reads is set, which finds the key locked behind its own door.
// Abilities differ by job, so a way that reads one may be open to somebody.
static void find_reachable(tb_story *story, tb_arena *arena)
{
    enum { UNTRIED, SHUT, TAKEN };
    const double most_steps = 5e7; // after which the remaining ways count as open
    tb_error ignored = {0};
    tb_evaluation_context runner = {TB_ARRAY(arena, double, story->most_registers), .error = &ignored};
    uint8_t *marks = TB_ARRAY(arena, uint8_t, story->way_count);
    tb_slot_set unsettled = {0};
    for (int slot = 0; slot < story->abilities.count; slot++)
        tb_add_slot(&unsettled, slot);
    story->events[0].is_reachable = true;
    for (bool grew = true; grew;) {
        grew = false;
        for (int i = 0; i < story->way_count; i++) {
            const tb_way *way = &story->ways[i];
            if (marks[i] == TAKEN || !story->events[way->event].is_reachable)
                continue;
            bool may_open = runner.steps > most_steps || tb_share_a_slot(&way->is_open.reads, &unsettled) ||
                            (marks[i] == UNTRIED && is_open_at_the_start(story, way, &runner));
            marks[i] = may_open ? TAKEN : SHUT;
            if (may_open)
                take(story, way, &unsettled);
            grew |= may_open;
        }
    }
}

void tb_trace_story(tb_story *story, tb_arena *arena)
{
    for (bool grew = true; grew;) {
        grew = false;
        for (int i = story->way_count - 1; i >= 0; i--)
            grew |= spread_liveness(story, &story->ways[i]);
    }
    find_reachable(story, arena);
}
