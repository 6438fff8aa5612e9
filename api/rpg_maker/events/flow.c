// Turns a list of event commands into a script.
//
// First each plain command becomes a statement, or nothing. A branch, a loop or a jump then matters only if a line
// that it spans matters, which is settled by repeating until nothing changes. So a conversation leaves nothing behind,
// whatever it asks of the player.
//
// Formulas have no jumps. A jump stores the line that it goes to in `fight.jump_to`, statements are passed over while
// that is set, and the line clears it. A branch or a loop that holds the line is entered whatever its test says. If any
// jump goes backwards, the whole script is repeated for as long as one is pending.
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "rpg_maker/events/commands.h"
#include "rpg_maker/script/javascript.h"

enum { MOST_LINES = 10000, DEEPEST_NESTING = 40, MOST_SWEEPS = 32, PASSES = 100, INNER_PASSES = 20, NOWHERE = -1 };

typedef struct line {
    int code, indent;
    const tb_value *parameters;
    int end;    // the first later line that is not indented further
    int target; // of a jump, a break or an exit
    const char *statement;
    bool matters, is_target;
} line;

typedef struct flow {
    tb_rpg_translation *t;
    tb_rpg_event event;
    tb_rpg_site site;
    int members, sure_members;
    line *lines; // and one more, which stands for the end
    int count;
    int *mattering; // how many lines before each matter
    int depth, loop_depth;
} flow;

static tb_rpg_command command_at(flow *state, int at)
{
    tb_rpg_translation *t = state->t;
    tb_rpg_site site = {tb_rpg_code(t, "%s.line%d", state->site.id, at + 1),
                        tb_message(t->arena, "%s, line %d", state->site.where, at + 1)};
    return (tb_rpg_command){t,    &state->event,  state->lines[at].code, state->lines[at].parameters,
                            site, state->members, state->sure_members};
}

static void read_lines(flow *state, const tb_value *list)
{
    line *lines = state->lines = TB_ARRAY(state->t->arena, line, list->count + 1);
    state->count = list->count;
    for (int at = list->count - 1; at >= 0; at--) {
        const tb_value *item = list->items[at];
        lines[at] = (line){tb_rpg_integer(item, "code"), tb_rpg_integer(item, "indent"),
                           tb_rpg_list(item, "parameters"), .end = at + 1, .target = NOWHERE};
        while (lines[at].end < list->count && lines[lines[at].end].indent > lines[at].indent)
            lines[at].end = lines[lines[at].end].end;
    }
}

// The first label of that name, or the line after the loop. A break outside any loop ends the event.
static int target_of(const flow *state, int at)
{
    const line *lines = state->lines;
    if (lines[at].code == TB_RPG_EXIT)
        return state->count;
    tb_rpg_spend(state->t, state->count);
    if (lines[at].code == TB_RPG_BREAK) {
        for (int depth = 0; ++at < state->count;) {
            depth += (lines[at].code == TB_RPG_LOOP) - (lines[at].code == TB_RPG_REPEAT_ABOVE);
            if (depth < 0)
                return at;
        }
        return state->count;
    }
    const char *label = tb_rpg_text_at(lines[at].parameters, 0);
    for (int i = 0; i < state->count; i++)
        if (lines[i].code == TB_RPG_LABEL && strncmp(tb_rpg_text_at(lines[i].parameters, 0), label, 256) == 0)
            return i;
    return NOWHERE;
}

static const char *script_at(const flow *state, int at)
{
    char *source = TB_ARRAY(state->t->arena, char, TB_JS_LONGEST + 3);
    size_t length = 0;
    tb_rpg_spend(state->t, TB_JS_LONGEST / 16);
    do {
        const char *text = tb_rpg_text_at(state->lines[at].parameters, 0);
        size_t added = strnlen(text, TB_JS_LONGEST + 1 - length);
        memcpy(source + length, text, added);
        length += added;
        source[length++] = '\n';
    } while (length <= TB_JS_LONGEST && state->lines[++at].code == TB_RPG_SCRIPT_LINE);
    return source;
}

static void translate_line(flow *state, int at)
{
    line *it = &state->lines[at];
    if (it->code == TB_RPG_BREAK || it->code == TB_RPG_EXIT || it->code == TB_RPG_JUMP) {
        it->target = target_of(state, at);
    } else if (it->code == TB_RPG_IF) {
        bool is_script = tb_rpg_integer_at(it->parameters, 0) == TB_RPG_IF_SCRIPT;
        it->matters = is_script && !tb_rpg_script_only_reads(state->t, tb_rpg_text_at(it->parameters, 1));
    } else if (it->code > TB_RPG_CHOICES && it->code <= TB_RPG_MZ_PLUGIN_COMMAND) {
        tb_rpg_command command = command_at(state, at);
        it->statement = it->code == TB_RPG_SCRIPT ? tb_rpg_script_statement(&command, script_at(state, at))
                                                  : tb_rpg_command_statement(&command);
        it->matters = !tb_rpg_does_nothing(it->statement);
    }
}

static bool any_matters(const flow *state, int from, int to)
{
    return from < to ? state->mattering[to] > state->mattering[from] : state->mattering[from] > state->mattering[to];
}

static bool is_next_arm(const flow *state, int at, int next)
{
    int code = state->lines[next].code;
    return state->lines[next].indent == state->lines[at].indent &&
           (state->lines[at].code == TB_RPG_CHOICES ? code == TB_RPG_WHEN_CHOSEN || code == TB_RPG_WHEN_CANCELLED
                                                    : code == TB_RPG_ELSE);
}

// The line after a branch's or a choice's last arm.
static int end_of_arms(const flow *state, int at)
{
    int end = state->lines[at].end;
    while (end < state->count && is_next_arm(state, at, end))
        end = state->lines[end].end;
    return end;
}

// A loop's last line matters with it, so that a break does too.
static bool settle_line(flow *state, int at, bool is_in_doubt)
{
    line *it = &state->lines[at];
    bool is_loop = it->code == TB_RPG_LOOP && state->lines[it->end].code == TB_RPG_REPEAT_ABOVE;
    int from = at,
        to = it->target == NOWHERE ? at : it->target + (it->code == TB_RPG_BREAK && it->target < state->count);
    if (is_loop || it->code == TB_RPG_IF || it->code == TB_RPG_CHOICES)
        to = is_loop ? it->end : end_of_arms(state, at);
    if (it->matters || from == to || !(is_in_doubt || any_matters(state, from, to)))
        return false;
    it->matters = true;
    if (is_loop)
        state->lines[it->end].matters = true;
    if (it->target != NOWHERE)
        state->lines[it->target].is_target = true;
    return true;
}

static void settle_what_matters(flow *state)
{
    state->mattering = TB_ARRAY(state->t->arena, int, state->count + 1);
    bool has_changed = true;
    for (int sweep = 0; has_changed; sweep++) {
        for (int at = 0; at < state->count; at++)
            state->mattering[at + 1] = state->mattering[at] + state->lines[at].matters;
        has_changed = false;
        for (int at = 0; at < state->count; at++)
            has_changed |= settle_line(state, at, sweep == MOST_SWEEPS);
    }
}

static bool has_target_in(const flow *state, int from, int to)
{
    for (int at = from; at < to; at++)
        if (state->lines[at].is_target)
            return true;
    return false;
}

// Whether a jump may be pending as play comes to the line: one before it goes beyond it, or one goes back to a later
// line.
static bool may_pass_over(const flow *state, int at)
{
    tb_rpg_spend(state->t, state->count / 4);
    for (int i = 0; i < state->count; i++) {
        int target = state->lines[i].matters ? state->lines[i].target : NOWHERE;
        if (target != NOWHERE && (target > i ? i < at && at < target : at < target || at > i))
            return true;
    }
    return false;
}

// Lines are stored from 1.
static const char *jumps_within(const flow *state, int from, int to)
{
    if (!has_target_in(state, from, to))
        return NULL;
    return tb_rpg_code(state->t, "fight.jump_to > %d && fight.jump_to <= %d", from, to);
}

static const char *lines_text(flow *state, int from, int to);

static const char *body_of(flow *state, int at)
{
    return lines_text(state, at + 1, state->lines[at].end);
}

static const char *entered_if(const flow *state, int at, const char *test, bool is_guarded)
{
    const char *within = jumps_within(state, at + 1, state->lines[at].end);
    if (!within || !is_guarded)
        return is_guarded ? tb_rpg_code(state->t, "!fight.jump_to && (%s)", test) : test;
    return tb_rpg_code(state->t, "fight.jump_to ? %s : (%s)", within, test);
}

// With a pending jump to a line of neither arm, the second is entered and passed over.
static const char *branch_text(flow *state, int at, bool is_guarded)
{
    const line *it = &state->lines[at];
    tb_rpg_command command = command_at(state, at);
    const char *test = entered_if(state, at, tb_rpg_branch_test(&command), is_guarded), *then = body_of(state, at);
    const char *otherwise = end_of_arms(state, at) > it->end ? body_of(state, it->end) : "";
    if (!*then && !*otherwise)
        then = "0; 0"; // the test is kept, for it may be a refusal
    return tb_rpg_branch(state->t, test, then, otherwise);
}

// With a waiver the first answer is given.
static const char *choices_text(flow *state, int at, bool is_guarded)
{
    tb_rpg_translation *t = state->t;
    tb_rpg_command command = command_at(state, at);
    tb_rpg_block block = {0};
    const char *refusal = tb_rpg_omit(&command, TB_PHRASE("a choice by the player that changes the battle"), "choices");
    tb_rpg_add(t, &block, tb_rpg_when(t, is_guarded ? "!fight.jump_to" : NULL, refusal));
    for (int arm = state->lines[at].end, first = arm, end = end_of_arms(state, at); arm < end;
         arm = state->lines[arm].end) {
        const char *test = arm == first ? entered_if(state, arm, "true", is_guarded)
                                        : jumps_within(state, arm + 1, state->lines[arm].end);
        if (test)
            tb_rpg_add(t, &block, tb_rpg_when(t, test, body_of(state, arm)));
    }
    return tb_rpg_block_text(t, block);
}

static const char *repeated(flow *state, tb_rpg_site site, int passes, const char *test, const char *body)
{
    tb_rpg_translation *t = state->t;
    state->event.effects |= TB_RPG_LOOPS;
    const char *refusal =
        tb_rpg_refuse_if_reached(t, site, tb_message(t->arena, "a loop of more than %d passes", passes), "commands");
    return tb_rpg_code(t, "repeat (%d) while (%s) { %s }; if (%s) { %s }", passes, test, body, test, refusal);
}

static const char *loop_text(flow *state, int at)
{
    tb_rpg_fight_value(state->t, "jump_to");
    int passes = state->loop_depth++ ? INNER_PASSES : PASSES;
    const char *body = body_of(state, at), *within = jumps_within(state, at + 1, state->lines[at].end);
    state->loop_depth--;
    return repeated(state, command_at(state, at).site, passes, tb_rpg_join(state->t, "!fight.jump_to", " || ", within),
                    body);
}

static const char *line_text(flow *state, int at)
{
    const line *it = &state->lines[at];
    bool is_guarded = may_pass_over(state, at);
    if (it->code == TB_RPG_IF || it->code == TB_RPG_CHOICES)
        return it->code == TB_RPG_IF ? branch_text(state, at, is_guarded) : choices_text(state, at, is_guarded);
    if (it->code == TB_RPG_LOOP)
        return loop_text(state, at);
    const char *statement =
        it->target == NOWHERE ? it->statement : tb_rpg_code(state->t, "fight.jump_to = %d", it->target + 1);
    return statement ? tb_rpg_when(state->t, is_guarded ? "!fight.jump_to" : NULL, statement) : "";
}

// A battle that an event starts within a battle never begins, so has no result.
static bool is_never_entered(int code)
{
    return code == TB_RPG_SKIP || (code >= TB_RPG_IF_WON && code <= TB_RPG_IF_LOST);
}

static const char *lines_text(flow *state, int from, int to)
{
    tb_rpg_translation *t = state->t;
    if (state->depth == DEEPEST_NESTING)
        return tb_rpg_too_large(t, state->site);
    state->depth++;
    tb_rpg_block block = {0};
    for (int at = from, next; at < to && tb_rpg_spend(t, 1); at = next) {
        const line *it = &state->lines[at];
        next = at + 1;
        if (it->is_target)
            tb_rpg_add(t, &block, tb_rpg_code(t, "if (fight.jump_to == %d) { fight.jump_to = 0 }", at + 1));
        if (it->matters)
            tb_rpg_add(t, &block, line_text(state, at));
        if (is_never_entered(it->code) && has_target_in(state, next, it->end))
            tb_rpg_add(t, &block, tb_rpg_when(t, jumps_within(state, next, it->end), body_of(state, at)));
        if (is_never_entered(it->code) || (it->matters && it->code == TB_RPG_LOOP))
            next = it->end;
        else if (it->matters && (it->code == TB_RPG_IF || it->code == TB_RPG_CHOICES))
            next = end_of_arms(state, at);
    }
    state->depth--;
    return tb_rpg_block_text(t, block);
}

static const char *script_of(flow *state)
{
    tb_rpg_translation *t = state->t;
    bool jumps = false, goes_back = false;
    for (int at = 0; at < state->count; at++) {
        const line *it = &state->lines[at];
        jumps |= it->matters && it->target != NOWHERE;
        goes_back |= it->matters && it->target != NOWHERE && it->target < at;
    }
    state->loop_depth = goes_back;
    const char *script = lines_text(state, 0, state->count);
    if (!jumps)
        return script;
    const char *jump_to = tb_rpg_fight_value(t, "jump_to");
    if (goes_back) {
        tb_rpg_site site = {tb_rpg_code(t, "%s.labels", state->site.id), state->site.where};
        const char *test = tb_rpg_code(t, "is_first || %s > 0 && %s <= %d", jump_to, jump_to, state->count);
        script = tb_rpg_code(t, "is_first = true; %s",
                             repeated(state, site, PASSES, test, tb_rpg_code(t, "is_first = false; %s", script)));
    }
    return tb_rpg_code(t, "%s; %s = 0", script, jump_to);
}

tb_rpg_event tb_rpg_translate_event(tb_rpg_translation *t, const tb_value *list, tb_rpg_site site, int members)
{
    flow state = {t, .site = site, .members = members, .sure_members = members};
    if (members == TB_RPG_ANY_TROOP) {
        state.members = t->events->usage.most_members;
        state.sure_members = 1;
    }
    if (list->count > MOST_LINES || !tb_rpg_spend(t, 32L * list->count))
        return (tb_rpg_event){.script = tb_rpg_too_large(t, site)};
    read_lines(&state, list);
    for (int at = 0; at < state.count && tb_rpg_spend(t, 0); at++)
        translate_line(&state, at);
    settle_what_matters(&state);
    const char *script = script_of(&state);
    state.event.script =
        tb_rpg_spend(t, 0) ? tb_rpg_named_script(t, tb_rpg_name_of(t, site), script) : tb_rpg_too_large(t, site);
    return state.event;
}
