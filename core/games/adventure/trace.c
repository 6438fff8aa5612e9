// Two dataflow analyses of a story, each repeated to a fixed point: backward for the slots that are live at each event,
// and forward for the events that can be reached. Both hold whoever plays.
#include "base/memory.h"
#include "games/adventure/story.h"

static bool spread_liveness(tb_story *story, const tb_story_option *option)
{
    tb_slot_set *live = &story->events[option->event].live;
    bool grew = tb_add_slots(live, &option->is_open.reads);
    grew |= tb_add_slots(live, &option->terms.reads);
    grew |= tb_add_slots(live, &story->check.reads);
    for (int grade = 0; grade < TB_GRADES; grade++) {
        const tb_story_transition *transition = option->transitions[grade];
        grew |= tb_add_slots(live, &transition->values.reads);
        grew |= transition->go >= 0 && tb_add_slots(live, &story->events[transition->go].live);
    }
    return grew;
}

// A `when` that fails here is left for play to report, if it gets that far.
static bool is_open_at_the_start(const tb_story *story, const tb_story_option *option, tb_evaluation_context *context)
{
    double is_open = 0;
    context->error->code[0] = '\0';
    return !tb_evaluate_program(context, &option->is_open.program, story->player->start, 0, &is_open) || is_open != 0;
}

static void take(tb_story *story, const tb_story_option *option, tb_slot_set *unsettled)
{
    for (int grade = 0; grade < TB_GRADES; grade++) {
        const tb_story_transition *transition = option->transitions[grade];
        for (int i = 0; i < transition->count; i++)
            tb_add_slot(unsettled, transition->slots[i]);
        if (transition->go >= 0)
            story->events[transition->go].is_reachable = true;
    }
}

// An option that starts shut stays so until something that it reads is set, which finds the key locked behind its own
// door. Abilities differ by job, so an option that reads one may be open to somebody.
static void find_reachable(tb_story *story, tb_arena *arena)
{
    enum { UNTRIED, SHUT, TAKEN };
    const double most_steps = 5e7; // after which the remaining options count as open
    tb_error ignored = {0};
    tb_evaluation_context context = {TB_ARRAY(arena, double, story->most_registers), TB_KEYS_IN_SEQUENCE,
                                     .error = &ignored};
    uint8_t *marks = TB_ARRAY(arena, uint8_t, story->option_count);
    tb_slot_set unsettled = {0};
    for (int slot = 0; slot < story->abilities.count; slot++)
        tb_add_slot(&unsettled, slot);
    story->events[0].is_reachable = true;
    for (bool grew = true; grew;) {
        grew = false;
        for (int i = 0; i < story->option_count; i++) {
            const tb_story_option *option = &story->options[i];
            if (marks[i] == TAKEN || !story->events[option->event].is_reachable)
                continue;
            bool may_open = context.steps > most_steps || tb_share_a_slot(&option->is_open.reads, &unsettled) ||
                            (marks[i] == UNTRIED && is_open_at_the_start(story, option, &context));
            marks[i] = may_open ? TAKEN : SHUT;
            if (may_open)
                take(story, option, &unsettled);
            grew |= may_open;
        }
    }
}

void tb_trace_story(tb_story *story, tb_arena *arena)
{
    for (bool grew = true; grew;) {
        grew = false;
        for (int i = story->option_count - 1; i >= 0; i--)
            grew |= spread_liveness(story, &story->options[i]);
    }
    find_reachable(story, arena);
}
