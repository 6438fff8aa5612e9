#include "games/adventure/play.h"

#include <math.h>
#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "math/random.h"

enum { KNOWN_ODDS = 1024 };

// Equal chances that were summed in different orders must still tie.
static const double rounding = 1e-12;

struct tb_known_odds {
    tb_odds odds;
    bool is_known;
};

tb_play *tb_play_new(const tb_story *story, const tb_runtime *runtime, tb_arena *arena, tb_error *error)
{
    tb_play *play = TB_NEW(arena, tb_play);
    play->story = story;
    play->context = (tb_evaluation_context){TB_ARRAY(arena, double, story->most_registers), TB_KEYS_IN_SEQUENCE,
                                            runtime, .error = error};
    for (int slot = 0; slot < TB_STORY_INPUTS; slot++)
        if (tb_has_slot(&story->check.reads, slot))
            play->check_slots[play->check_slot_count++] = slot;
    play->known = TB_ARRAY(arena, struct tb_known_odds, KNOWN_ODDS);
    play->known_inputs = TB_ARRAY(arena, double, KNOWN_ODDS * play->check_slot_count);
    tb_start_as(play, story->player);
    return play;
}

void tb_start_as(tb_play *play, const tb_adventurer *character)
{
    play->character = character;
    memcpy(play->slots, character->start, (size_t)tb_slot_count(play->story) * sizeof(double));
}

uint32_t tb_open_options(tb_play *play, const tb_story_event *event)
{
    uint32_t open = 0;
    for (int i = 0; i < event->option_count; i++) {
        double is_open = 1;
        if (event->options[i].when &&
            !tb_evaluate_program(&play->context, &event->options[i].is_open.program, play->slots, 0, &is_open))
            return 0;
        open |= (uint32_t)(is_open != 0) << i;
    }
    return open;
}

// An ability of 0.7 with a skill of 0.1 must meet a difficulty of 0.8, as it does on paper.
static double as_decimal(double sum)
{
    double decimal = floor(sum * 1e9 + 0.5) / 1e9;
    return sum != floor(sum) && fabs(decimal - sum) < 1e-13 ? decimal : sum;
}

bool tb_face_check(tb_play *play, const tb_story_option *option)
{
    double terms[3];
    if (!tb_evaluate_program(&play->context, &option->terms.program, play->slots, 0, terms))
        return false;
    play->slots[TB_VALUE_SLOT] = as_decimal(terms[0] + play->character->bonuses[option->type] + terms[1]);
    play->slots[TB_DIFFICULTY_SLOT] = as_decimal(terms[2] + play->story->difficulty_shift);
    return isfinite(play->slots[TB_VALUE_SLOT]) ||
           tb_fail(play->context.error, "formula_failed", option->path,
                   "the ability and the modifier add up to more than a number can hold; bound them with min or max");
}

tb_grade tb_roll_check(tb_play *play, uint64_t random_key)
{
    double grade = 0;
    return tb_evaluate_program(&play->context, &play->story->check.program, play->slots, random_key, &grade)
               ? (tb_grade)grade
               : TB_FAILURE;
}

static void add_grade(void *odds, int what, const double *figures, double weight)
{
    (void)what;
    ((tb_odds *)odds)->of[(int)figures[0]] += weight;
}

// Every estimate has the same random keys, so two options are compared fairly and a replay makes the choices that its
// trial did.
static bool work_out_odds(tb_play *play, tb_odds *odds)
{
    tb_error *error = play->context.error;
    *odds = (tb_odds){0};
    if (tb_list_results(&play->context, &play->story->check, play->slots, (tb_listener){add_grade, odds}))
        return true;
    if (play->must_be_exact || !tb_failed_with(error, TB_ERROR_NOT_EXACT))
        return false;
    *error = (tb_error){0};
    *odds = (tb_odds){.is_estimate = true};
    for (int roll = 0; roll < TB_ESTIMATE_ROLLS && !tb_failed(error); roll++)
        odds->of[tb_roll_check(play, tb_derive(0, (uint64_t)roll))]++;
    for (int grade = 0; grade < TB_GRADES; grade++)
        odds->of[grade] /= TB_ESTIMATE_ROLLS;
    return !tb_failed(error);
}

static uint64_t bits_of(double number)
{
    uint64_t bits = 0;
    if (number != 0) // which leaves one zero of the two
        memcpy(&bits, &number, sizeof bits);
    return bits;
}

bool tb_find_odds(tb_play *play, tb_odds *odds)
{
    uint64_t hash = 0;
    for (int i = 0; i < play->check_slot_count; i++)
        hash = tb_derive(hash, bits_of(play->slots[play->check_slots[i]]));
    struct tb_known_odds *known = &play->known[hash % KNOWN_ODDS];
    double *inputs = &play->known_inputs[hash % KNOWN_ODDS * (size_t)play->check_slot_count];
    for (int i = 0; i < play->check_slot_count; i++) {
        known->is_known &= inputs[i] == play->slots[play->check_slots[i]];
        inputs[i] = play->slots[play->check_slots[i]];
    }
    known->is_known = known->is_known || work_out_odds(play, &known->odds);
    *odds = known->odds;
    return known->is_known;
}

static uint32_t likeliest(tb_play *play, const tb_story_event *event, uint32_t among)
{
    if (tb_is_single(among))
        return among;
    uint32_t best = 0;
    double highest = -1;
    TB_EACH_BIT (i, among) {
        tb_odds odds;
        if (!tb_face_check(play, &event->options[i]) || !tb_find_odds(play, &odds))
            return 0;
        if (odds.of[TB_SUCCESS] > highest * (1 + rounding)) {
            highest = odds.of[TB_SUCCESS];
            best = 1U << i;
        }
    }
    return best;
}

uint32_t tb_narrow_options(tb_play *play, const tb_story_event *event, uint32_t open)
{
    tb_choosing choosing = play->story->choosing;
    if (choosing == TB_CHOOSE_RANDOM || choosing == TB_CHOOSE_OPTIMAL)
        return open;
    uint32_t favoured = 0;
    for (int i = 0; choosing == TB_CHOOSE_RECOMMENDED && i < event->option_count; i++)
        favoured |= (uint32_t)(event->options[i].type == play->character->favourite) << i & open;
    return likeliest(play, event, favoured ? favoured : open);
}

int tb_pack_state(const tb_story *story, int event, const double *slots, uint64_t *key)
{
    int words = 0;
    key[words++] = (uint64_t)event;
    for (int slot = 0; slot < tb_slot_count(story); slot++)
        if (tb_has_slot(&story->changing, slot))
            key[words++] = tb_has_slot(&story->events[event].live, slot) ? bits_of(slots[slot]) : 0;
    return words;
}

int tb_unpack_state(const tb_story *story, const uint64_t *key, double *slots)
{
    int event = (int)*key++;
    for (int slot = 0; slot < tb_slot_count(story); slot++)
        if (tb_has_slot(&story->changing, slot))
            memcpy(&slots[slot], key++, sizeof(double));
    return event;
}
