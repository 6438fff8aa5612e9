// A player is a pure function of its lesson, the request's `learning` and the player that it starts from, and a hash of
// those is its key. The lesson is the fight without all that learning ignores: the learned units' `mistakes`, params
// that only those read, and labels. The request's own seed has no part, so one player serves every skill level, every
// rung of a race and every pilot. Whoever asks for a player names its start, so none depends on what was measured
// before it, on which thread or in which piece of a job.
//
// A player is looked for among the request's latest, then in the journal, and is else trained. Training goes in steps,
// after which it tells the meter and now and then leaves a checkpoint.
#include "measure/learning.h"

#include <math.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/value.h"

enum { MOST_KEPT = 128, MOST_KEPT_BYTES = 24 << 20, MOST_UNDER_WAY = 256 };

// A checkpoint is a whole player, so they come seldom, and more seldom as training goes on.
static const double least_checkpoint_seconds = 2, checkpoint_part_of_age = 0.25;

// Of a result's weight, for the player that it starts from, whose training is as a rule shared with a few others.
static const double share_for_neighbour = 0.3;

typedef struct kept_player {
    tb_arena *arena;
    const tb_learnt *learnt;
} kept_player;

// Its lock is held only while a player is copied, so it is a spin lock. It guards the rolls too.
struct tb_coach {
    atomic_bool locked;
    tb_arena *arena;   // NULL until there is a player
    kept_player *kept; // the oldest first
    int kept_count;
    size_t kept_bytes;
    tb_journal_key *under_way; // on some thread
    int under_way_count;
};

struct tb_roll {
    tb_journal_key *keys;
    int count;
    double fights;
    bool is_improving;
};

tb_coaching tb_read_coaching(tb_field learning)
{
    tb_coaching coaching = {TB_NEW(learning.arena, struct tb_coach), .roll = TB_NEW(learning.arena, struct tb_roll)};
    bool is_object = tb_field_is(learning, TB_OBJECT);
    if (is_object && tb_read_object(learning, (const char *const[]){"effort", "seed", NULL}))
        coaching.seed = (uint64_t)tb_read_whole(tb_member(learning, "seed"), 0, (double)TB_LARGEST_SEED, 0);
    coaching.effort = tb_read_number(is_object ? tb_member(learning, "effort") : learning, 0.05, 100, 1);
    return coaching;
}

void tb_coaching_close(tb_coaching *coaching)
{
    struct tb_coach *coach = coaching->coach;
    for (int i = 0; coach && i < coach->kept_count; i++)
        tb_arena_free(coach->kept[i].arena);
    if (coach)
        tb_arena_free(coach->arena);
    *coaching = (tb_coaching){0};
}

tb_coaching tb_coaching_for_row(tb_coaching whole, tb_arena *arena)
{
    whole.roll = TB_NEW(arena, struct tb_roll);
    return whole;
}

static bool same_key(tb_journal_key first, tb_journal_key second)
{
    return first.halves[0] == second.halves[0] && first.halves[1] == second.halves[1];
}

bool tb_same_player(const tb_learnt *first, const tb_learnt *second)
{
    return same_key(first->key, second->key);
}

const tb_learnt *tb_copy_learnt(tb_arena *arena, const tb_learnt *learnt)
{
    tb_learnt *copy = tb_arena_copy(arena, learnt, 1, sizeof *learnt);
    copy->player.numbers = tb_arena_copy(arena, learnt->player.numbers, learnt->player.count, sizeof(double));
    return copy;
}

// The request's players

static void lock(struct tb_coach *coach)
{
    while (atomic_exchange_explicit(&coach->locked, true, memory_order_acquire))
        continue;
    if (coach->arena)
        return;
    coach->arena = tb_arena_new();
    coach->kept = TB_ARRAY(coach->arena, kept_player, MOST_KEPT);
    coach->under_way = TB_ARRAY(coach->arena, tb_journal_key, MOST_UNDER_WAY);
}

static void unlock(struct tb_coach *coach)
{
    atomic_store_explicit(&coach->locked, false, memory_order_release);
}

static int position_of(const tb_journal_key *keys, int count, tb_journal_key key)
{
    while (count > 0 && !same_key(keys[count - 1], key))
        count--;
    return count - 1;
}

// Gives a copy of the player if it is kept. Otherwise it is marked as under way, unless another thread has done so.
static const tb_learnt *find_or_begin(struct tb_coach *coach, tb_journal_key key, tb_arena *arena, bool *is_taken)
{
    const tb_learnt *found = NULL;
    lock(coach);
    for (int i = 0; i < coach->kept_count && !found; i++)
        if (same_key(coach->kept[i].learnt->key, key))
            found = tb_copy_learnt(arena, coach->kept[i].learnt);
    *is_taken = position_of(coach->under_way, coach->under_way_count, key) >= 0;
    if (!found && !*is_taken && coach->under_way_count < MOST_UNDER_WAY)
        coach->under_way[coach->under_way_count++] = key;
    unlock(coach);
    return found;
}

static void keep(struct tb_coach *coach, const tb_learnt *learnt)
{
    size_t bytes = learnt->player.count * sizeof(double);
    while (coach->kept_count == MOST_KEPT || (coach->kept_count > 1 && coach->kept_bytes + bytes > MOST_KEPT_BYTES)) {
        coach->kept_bytes -= coach->kept->learnt->player.count * sizeof(double);
        tb_arena_free(coach->kept->arena);
        memmove(coach->kept, coach->kept + 1, (size_t)--coach->kept_count * sizeof *coach->kept);
    }
    tb_arena *arena = tb_arena_new();
    coach->kept[coach->kept_count++] = (kept_player){arena, tb_copy_learnt(arena, learnt)};
    coach->kept_bytes += bytes;
}

static void finish(struct tb_coach *coach, const tb_learnt *learnt, bool is_learnt)
{
    lock(coach);
    int position = position_of(coach->under_way, coach->under_way_count, learnt->key);
    if (position >= 0)
        coach->under_way[position] = coach->under_way[--coach->under_way_count];
    if (is_learnt)
        keep(coach, learnt);
    unlock(coach);
}

static void enrol(const tb_coaching *coaching, const tb_learnt *learnt)
{
    struct tb_roll *roll = coaching->roll;
    tb_learning learning = tb_learner_progress(&learnt->player);
    lock(coaching->coach);
    if (position_of(roll->keys, roll->count, learnt->key) < 0) {
        *TB_PUSH(coaching->coach->arena, roll->keys, roll->count) = learnt->key;
        roll->fights += learning.fights;
        roll->is_improving |= learning.is_improving;
    }
    unlock(coaching->coach);
}

// Lessons

static const tb_value *member_spelt(const tb_value *block, const char *key)
{
    for (int i = 0; block->type == TB_OBJECT && i < block->count; i++)
        if (tb_same_name(block->keys[i], key))
            return block->items[i];
    return NULL;
}

// Of a stat block, or a list of them.
static const tb_value *without_mistakes(tb_arena *arena, const tb_value *side)
{
    if (side->type != TB_LIST && !tb_get(member_spelt(side, "policy"), "learned"))
        return side;
    tb_value *copy = side->type == TB_LIST ? tb_list(arena) : tb_object(arena);
    for (int i = 0; i < side->count; i++) {
        if (side->type == TB_LIST)
            tb_append(arena, copy, without_mistakes(arena, side->items[i]));
        else if (!tb_same_name(side->keys[i], "mistakes"))
            tb_put(arena, copy, side->keys[i], side->items[i]);
    }
    return copy;
}

// What only `mistakes` read is now unread, which one fight of a whole game may leave so.
static tb_model *compile_lesson(const tb_model *played, tb_arena *arena, tb_error *error)
{
    static const tb_origins none = {0};
    const char *side = tb_schema_of(played->scenario)->sides[0];
    tb_value *lesson = tb_copy_shallow(arena, played->scenario);
    tb_set(arena, lesson, side, without_mistakes(arena, tb_get(lesson, side)));
    return tb_model_compile(
        lesson, (tb_model_options){.origins = played->options.origins ? played->options.origins : &none}, error);
}

static tb_journal_key key_of_lesson(const tb_model *lesson, tb_arena *arena)
{
    const tb_value *scenario = lesson->scenario, *params = tb_get(scenario, "params");
    tb_value *read = tb_object(arena);
    for (int i = 0; i < scenario->count; i++)
        if (!tb_is_listed((const char *const[]){"name", "description", "params", NULL}, scenario->keys[i]))
            tb_put(arena, read, scenario->keys[i], scenario->items[i]);
    for (int i = 0; params && i < params->count; i++) {
        const char *place = tb_path_key(arena, "params", params->keys[i]);
        if (tb_model_reads(lesson, place))
            tb_put(arena, read, place, params->items[i]);
    }
    tb_journal_key key = tb_key_start("lesson");
    tb_key_add_variant(&key, &(tb_probe){.scenario = read});
    return key;
}

static tb_journal_key key_of_player(tb_journal_key lesson, const tb_coaching *coaching)
{
    tb_key_add_number(&lesson, coaching->effort);
    tb_key_add(&lesson, coaching->seed);
    for (int i = 0; coaching->start && i < 2; i++)
        tb_key_add(&lesson, coaching->start->key.halves[i]);
    return lesson;
}

// Training

static bool train(tb_model *lesson, tb_learnt *learnt, const tb_settings *settings, tb_workplace at, double *told)
{
    const tb_coaching *coaching = &settings->coaching;
    const tb_journal *journal = at.runtime->journal;
    tb_training training = {coaching->seed, coaching->effort, coaching->start ? &coaching->start->player : NULL};
    tb_learner *player = &learnt->player;
    tb_journal_key checkpoint = learnt->key;
    tb_key_add(&checkpoint, 0);
    tb_arena *arena = tb_arena_new();
    if (!journal || !tb_journal_read(journal, checkpoint, player->numbers, player->count))
        memcpy(player->numbers, tb_learner_begin(lesson, training, arena).numbers, player->count * sizeof(double));
    tb_arena_free(arena);
    double began = tb_seconds_now(), written_at = began;
    bool going = true;
    while (going && !tb_learner_progress(player).is_done) {
        going = tb_may_continue(at.runtime, at.error) && tb_learner_train(lesson, player, at.runtime, at.error);
        double done = fmax(*told, fmin(1, tb_learner_progress(player).share_done)), now = tb_seconds_now();
        tb_meter_add(at.meter, done - *told, settings->weight);
        *told = done;
        bool is_due = now > written_at + fmax(least_checkpoint_seconds, checkpoint_part_of_age * (now - began));
        if (journal &&
            (going ? is_due && !tb_learner_progress(player).is_done : tb_failed_with(at.error, TB_ERROR_STOPPED))) {
            tb_journal_write(journal, checkpoint, player->numbers, player->count);
            written_at = now;
        }
    }
    return going || tb_relocate_error(lesson->options.origins, at.error);
}

static bool find_or_train(tb_model *lesson, tb_learnt *learnt, const tb_settings *settings, tb_workplace at,
                          double *told)
{
    size_t count = tb_learner_size(lesson);
    learnt->player = (tb_learner){TB_ARRAY(at.arena, double, count), count};
    tb_journal_entry entry = {learnt->key, learnt->player.numbers, count, TB_WORK_LEARNING, .units = 1};
    if (!tb_entry_open(&entry, at))
        return false;
    if (entry.is_found)
        return true;
    bool is_learnt = train(lesson, learnt, settings, at, told);
    tb_entry_close(&entry, is_learnt, at);
    return is_learnt;
}

// A fight that is always won, or never, teaches too little for a short training to make up.
static bool is_worth_starting_from(const tb_learnt *start)
{
    double win_rate = tb_learner_progress(&start->player).win_rate;
    return win_rate > 0.02 && win_rate < 0.99;
}

// Where a task cannot be put off, two threads may each learn the same player, which costs only time.
static const tb_learnt *learn_lesson(tb_model *lesson, const tb_settings *settings, tb_workplace at, double *told)
{
    tb_settings own = *settings;
    tb_coaching *coaching = &own.coaching;
    tb_learnt *learnt = TB_NEW(at.arena, tb_learnt);
    learnt->lesson = key_of_lesson(lesson, at.arena);
    if (coaching->start && same_key(coaching->start->lesson, learnt->lesson))
        return coaching->start;
    if (coaching->start && !is_worth_starting_from(coaching->start))
        coaching->start = NULL;
    learnt->key = key_of_player(learnt->lesson, coaching);
    bool is_taken = false;
    const tb_learnt *found = find_or_begin(coaching->coach, learnt->key, at.arena, &is_taken);
    if (found || (is_taken && at.put_off && !tb_put_off(at)))
        return found;
    bool is_learnt = find_or_train(lesson, learnt, &own, at, told);
    finish(coaching->coach, learnt, is_learnt);
    return is_learnt ? learnt : NULL;
}

const tb_learnt *tb_learn_fight(const tb_probe *probe, const tb_settings *settings, tb_workplace at)
{
    double told = 0;
    tb_model *lesson = compile_lesson(probe->model, at.arena, at.error);
    const tb_learnt *learnt = lesson ? learn_lesson(lesson, settings, at, &told) : NULL;
    tb_model_free(lesson);
    if (!learnt)
        return NULL;
    tb_meter_add(at.meter, 1 - told, settings->weight);
    enrol(&settings->coaching, learnt);
    return learnt;
}

bool tb_start_from(const tb_probe *probe, tb_changes neighbour, tb_settings *settings, tb_workplace at)
{
    tb_probe other = {.scenario = probe->scenario};
    tb_settings part = *settings;
    part.weight *= share_for_neighbour;
    if (tb_probe_move(&other, neighbour, at.error) && tb_model_learns(other.model))
        settings->coaching.start = tb_learn_fight(&other, &part, at);
    settings->weight -= part.weight;
    tb_probe_close(&other);
    if (tb_failed_with(at.error, TB_ERROR_STOPPED))
        return false;
    *at.error = (tb_error){0};
    return true;
}

// Seating

static bool is_held(const tb_coaching *coaching, int position)
{
    return coaching->start && (coaching->held >> position & 1);
}

bool tb_must_learn(const tb_probe *probe, int position, const tb_settings *settings)
{
    return probe->model && tb_model_learns(probe->model) && !is_held(&settings->coaching, position);
}

void tb_seat(tb_probe *probe, const tb_learnt *learnt)
{
    tb_learning learning = tb_learner_progress(&learnt->player);
    if (!probe->seated.has_player || memcmp(probe->seated.key, learnt->key.halves, sizeof probe->seated.key) != 0)
        tb_model_set_player(probe->model, &learnt->player);
    probe->seated = (tb_seated){
        true, {learnt->key.halves[0], learnt->key.halves[1]}, learning.fights, .is_improving = learning.is_improving};
}

bool tb_seat_player(tb_probe *probe, int position, const tb_settings *settings, tb_workplace at)
{
    const tb_coaching *coaching = &settings->coaching;
    if (!tb_model_learns(probe->model))
        return true;
    if (is_held(coaching, position)) {
        tb_seat(probe, coaching->start);
        return true;
    }
    uint64_t asked = key_of_player(tb_key_start("asked"), coaching).halves[1] | 1;
    if (probe->seated.asked == asked)
        return true;
    tb_settings part = *settings;
    part.weight *= TB_LEARNING_SHARE;
    at.arena = tb_arena_new();
    const tb_learnt *learnt = tb_learn_fight(probe, &part, at);
    if (learnt) {
        tb_seat(probe, learnt);
        probe->seated.asked = asked;
    }
    tb_arena_free(at.arena);
    return learnt != NULL;
}

void tb_key_add_player(tb_journal_key *key, const tb_probe *probe)
{
    for (int i = 0; probe->seated.has_player && i < TB_COUNT(probe->seated.key); i++)
        tb_key_add(key, probe->seated.key[i]);
}

// Answers

static tb_value *write_learning(tb_arena *arena, int players, double fights, bool is_improving)
{
    tb_value *learning = tb_object(arena);
    if (players)
        tb_put(arena, learning, "players", tb_number(arena, players));
    tb_put(arena, learning, "fights", tb_number(arena, fights));
    tb_put(arena, learning, "still_improving", tb_boolean(is_improving));
    return learning;
}

void tb_write_learning(tb_arena *arena, const tb_seated *seated, tb_value *result, tb_value *warnings)
{
    if (!seated->has_player)
        return;
    tb_set(arena, result, "learning", write_learning(arena, 0, seated->fights, seated->is_improving));
    if (seated->is_improving)
        tb_warn(arena, warnings, "still_improving", "learning",
                TB_PHRASE("the player was still improving when training ended, so the fight may be easier than this "
                          "shows; raise 'learning', which is 1 by default"));
}

void tb_write_all_learning(tb_arena *arena, const tb_coaching *coaching, tb_value *answer)
{
    const struct tb_roll *roll = coaching->roll;
    if (roll && roll->count)
        tb_set(arena, answer, "learning", write_learning(arena, roll->count, roll->fights, roll->is_improving));
}
