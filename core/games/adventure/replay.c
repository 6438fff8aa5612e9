// One trial, told check by check.
#include "base/memory.h"
#include "base/text.h"
#include "games/adventure/adventure.h"
#include "math/statistics.h"

enum { MOST_ENTRIES = 5000 };

typedef struct scribe {
    const tb_play *play;
    tb_arena *arena;
    tb_value *log;
    bool is_truncated;
} scribe;

static void put_text(const scribe *by, tb_value *object, const char *key, const char *text)
{
    tb_put(by->arena, object, key, tb_text(by->arena, text));
}

static void put_number(const scribe *by, tb_value *object, const char *key, double number)
{
    tb_put(by->arena, object, key, tb_number(by->arena, tb_round_digits(number)));
}

static tb_value *add_entry(const scribe *by, int turn, const char *event, const char *text)
{
    tb_value *entry = tb_object(by->arena);
    put_number(by, entry, "turn", turn);
    put_text(by, entry, "event", event);
    put_text(by, entry, "text", text);
    tb_append(by->arena, by->log, entry);
    return entry;
}

static const char *tell_check(tb_arena *arena, tb_grade grade, const char *place, const char *type, double value,
                              double difficulty)
{
    if (grade == TB_PARTIAL)
        return tb_message(arena, "At %s, %s (%.12g against difficulty %.12g) partly succeeds.", place, type, value,
                          difficulty);
    return tb_message(arena,
                      grade == TB_SUCCESS ? "At %s, %s (%.12g against difficulty %.12g) succeeds."
                                          : "At %s, %s (%.12g against difficulty %.12g) fails.",
                      place, type, value, difficulty);
}

static void write_check(const scribe *by, const tb_step_taken *step, const char *place)
{
    static const char *const grades[] = {"success", "partial", "failure"};
    const char *type = by->play->story->types.items[step->option->type];
    double value = by->play->slots[TB_VALUE_SLOT], difficulty = by->play->slots[TB_DIFFICULTY_SLOT];
    tb_value *entry =
        add_entry(by, step->turn, "check", tell_check(by->arena, step->grade, place, type, value, difficulty));
    put_text(by, entry, "place", place);
    put_text(by, entry, "type", type);
    put_number(by, entry, "resolution", (double)(step->option - by->play->story->events[step->event].options));
    put_number(by, entry, "value", value);
    put_number(by, entry, "difficulty", difficulty);
    put_text(by, entry, "result", grades[step->grade]);
}

static void write_change(const scribe *by, int turn, int slot, double value)
{
    const char *name = tb_slot_name(by->play->story, slot, by->arena);
    tb_value *entry = add_entry(
        by, turn, "set", tb_message(by->arena, "%s goes from %.12g to %.12g.", name, by->play->slots[slot], value));
    put_text(by, entry, "name", name);
    put_number(by, entry, "value", value);
}

static void watch(void *context, const tb_step_taken *step)
{
    scribe *by = context;
    const char *place = by->play->story->event_ids.items[step->event];
    by->is_truncated = by->log->count >= MOST_ENTRIES;
    if (by->is_truncated)
        return;
    if (!step->option) {
        put_text(by, add_entry(by, step->turn, "stuck", tb_message(by->arena, "At %s, no way is open.", place)),
                 "place", place);
        return;
    }
    write_check(by, step, place);
    const tb_story_transition *transition = step->option->transitions[step->grade];
    for (int i = 0; i < transition->count; i++)
        if (step->values[i] != by->play->slots[transition->slots[i]])
            write_change(by, step->turn, transition->slots[i], step->values[i]);
}

bool tb_replay_adventure(const tb_model *model, uint64_t seed, uint64_t trial, const tb_runtime *runtime,
                         const tb_report *report, tb_error *error)
{
    static const char *const outcomes[] = {"win", "loss", "timeout"};
    static const char *const endings[] = {TB_PHRASE("The adventure is won."), TB_PHRASE("The adventure is lost."),
                                          TB_PHRASE("Time runs out.")};
    const tb_adventure *adventure = (const tb_adventure *)model;
    tb_play *play = tb_play_new(&adventure->story, runtime, report->arena, error);
    scribe by = {play, report->arena, .log = tb_list(report->arena)};
    tb_story_trial played = {adventure, play, tb_random_key_of_trial(seed, trial), .watch = watch, .context = &by};
    int outcome = tb_play_story(&played);
    if (tb_failed(error))
        return false;
    put_text(&by, add_entry(&by, played.turns, "end", endings[outcome]), "outcome", outcomes[outcome]);
    put_text(&by, report->fields, "outcome", outcomes[outcome]);
    put_number(&by, report->fields, "turns", played.turns);
    tb_put(by.arena, report->fields, "log", by.log);
    tb_put(by.arena, report->fields, "truncated", tb_boolean(by.is_truncated));
    return true;
}
